import type { bringBackRoutes } from '../../../shared-format/contract/bring-back.ts'
import type { Handlers, Host } from '../host.ts'
import { draftBringBack, planBringBack } from './draft.ts'
import { sendBringBack } from './send.ts'
import { planSummary, summarise } from './summary.ts'

export const bringBackHandlers = (host: Host): Handlers<typeof bringBackRoutes> => ({
  'bring-back/plan': (input, caller) => planBringBack(host, input, caller),
  'bring-back/draft': (input, caller) => draftBringBack(host, input, caller),
  'bring-back/send': (input, caller) => sendBringBack(host, input, caller),
  'summary/plan': ({ sessionId }, caller) => planSummary(host, sessionId, caller),
  summary: ({ sessionId }, caller) => summarise(host, sessionId, caller),
})

import { once } from 'node:events'
import type { researchRoutes, Switches } from '../../shared-format/contract/research.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import type { Caller, Handlers, Host } from '../actions/host.ts'
import { editingHandlers } from './editing.ts'
import { createFollower } from './follow.ts'
import { modelExtraction } from './model-extraction.ts'
import { toolHandlers } from './tools.ts'

/** Also starts extraction, which takes its turn after the sync has read every log and written the vault. */
export function researchHandlers(host: Host): Handlers<typeof researchRoutes> {
  const { grove } = host
  const follower = createFollower(grove, modelExtraction(host))
  // What fails here is the database closing under the last slice. The marks say where to go on.
  grove.events.on('status', ({ progress }) => progress ?? void follower.workWhenIdle().catch(() => undefined))

  function switches(): Switches {
    const { enabled, brief } = grove.configuration().settings.research
    return { enabled, brief: enabled && brief }
  }

  const handlers = { ...editingHandlers(host, follower), ...toolHandlers(host, follower) }
  const guarded = Object.entries(handlers).map(([name, handler]) => [name, (input: never, caller: Caller) => {
    if (!switches().enabled) throw new RouteError(409, 'research-off', researchWords[caller.language].errors.off)
    return handler(input, caller)
  }])

  return {
    ...(Object.fromEntries(guarded) as typeof handlers),
    async 'research/switches'({ enabled, brief }, { signal }) {
      while (switches().enabled === enabled && switches().brief === brief) await once(grove.events, 'status', { signal })
      return switches()
    },
  }
}

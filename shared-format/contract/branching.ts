import * as z from 'zod'
import { action, count, id, query, text } from './route.ts'

/** What archiving or deleting a subtree would do. */
export interface SubtreePlan {
  sessions: { sessionId: string; title: string; running: boolean }[]
  /** To show before the user confirms, in their language. */
  warnings: string[]
  /** Why it cannot be deleted, if it cannot. */
  undeletable?: string
}

const title = z.string().min(1).max(200).optional()

/** Between DSH processes that share a home. */
export const peerRoutes = {
  'peer/loaded': query<{ loaded: boolean }>({ doors: ['token'] })({ sessionId: id }),
  /** Carries out the call that the other process left in `state.db`. */
  'peer/relay': action<{ value?: unknown }>({ doors: ['token'], verbatim: true })({ ticket: id }),
}

/** A repeated `requestId` returns the first result and does nothing. */
export const branchingRoutes = {
  ...peerRoutes,
  /** Keeps turns 1 to `turn`. `card` is the user's own canvas card that the new branch should grow beside. */
  fork: action<{ sessionId: string; title: string; notice: string }>()({ requestId: id, sessionId: id, turn: count, prompt: text.optional(), title, card: id.optional() }),
  /** Continues at the session's tip. */
  ask: action<{ sessionId: string }>()({ requestId: id, sessionId: id, prompt: text }),
  /** One branch for each prompt. One that fails does not stop the others. */
  'fan-out': action<{ branches: ({ sessionId: string; title: string } | { error: { code: string; message: string } })[]; notice: string }>()({
    requestId: id, sessionId: id, turn: count, prompts: z.array(text).min(1).max(12),
  }),
  clone: action<{ sessionId: string; title: string }>()({ requestId: id, sessionId: id, title }),
  subtree: query<SubtreePlan>()({ sessionId: id }),
  archive: action<{ sessionIds: string[] }>()({ sessionId: id }),
  unarchive: action<{ sessionIds: string[] }>()({ sessionId: id }),
  /** `logs` says whether they are in Grove's trash already, or wait for `dsh-grove purge`. */
  delete: action<{ sessionIds: string[]; logs: 'trashed' | 'pending'; notice: string }>()({ requestId: id, sessionId: id }),
}

import type { Context } from '@deepseek-ai/cordis'
import { hasFullAccess } from './access.ts'
import { type ArchivePort, archivePort } from './archive.ts'
import { callController, type Outcome } from './controller.ts'
import { withEvents } from './events.ts'
import { fork } from './fork.ts'
import { findService } from './services.ts'

export interface BranchingPort extends ArchivePort {
  /** This process holds the session in memory. */
  isLoaded(sessionId: string): Promise<boolean>
  /** With `turn`, also whether a fork at that turn would have it. */
  hasFullAccess(sessionId: string, turn?: number): Promise<boolean>
  /** Keeps turns 1 to `turn`; without it, every finished one. The child is loaded in this process. */
  fork(sessionId: string, turn?: number): Promise<Outcome<{ sessionId: string }>>
  /** Gives the title as DSH stored it. */
  rename(sessionId: string, title: string): Promise<Outcome<{ title: string }>>
  /** Queues a prompt as the user's. `requestId` is logged as its `source.rpcId`. */
  prompt(sessionId: string, text: string, requestId: string): Promise<Outcome<object>>
  /** The log shows that this prompt was queued. */
  wasPrompted(sessionId: string, requestId: string): Promise<boolean>
  /** Stops the running turn. */
  cancel(sessionId: string): Promise<Outcome<object>>
}

export const branchingPort = (ctx: Context): BranchingPort => ({
  ...archivePort(ctx),
  isLoaded: id => Promise.resolve(findService<{ get(id: string): unknown }>(ctx, 'sessions')?.get(id) !== undefined),
  hasFullAccess: (id, turn) => hasFullAccess(ctx, id, turn),
  fork: (id, turn) => fork(ctx, id, turn),
  rename: (sessionId, title) => callController(ctx, 'rename', { sessionId, title }),
  prompt: (sessionId, text, requestId) => callController(ctx, 'prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] }, requestId),
  wasPrompted: (id, requestId) => withEvents(ctx, id, ({ events }) => events.some(({ type, data }) =>
    type === 'agent/inbox/spliced' && (data as { inserted: { source: { rpcId?: string } }[] }).inserted.some(({ source }) => source.rpcId === requestId))),
  cancel: sessionId => callController(ctx, 'cancel', { sessionId }),
})

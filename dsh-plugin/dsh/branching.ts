import type { Context } from '@deepseek-ai/cordis'
import { hasFullAccess } from './access.ts'
import { callController, type Outcome } from './controller.ts'
import { findService } from './services.ts'

export interface BranchingPort {
  /** This process holds the session in memory. */
  isLoaded(sessionId: string): Promise<boolean>
  /** With `turn`, also whether a fork at that turn would have it. */
  hasFullAccess(sessionId: string, turn?: number): Promise<boolean>
  /** Queues a prompt as the user's. `requestId` is logged as its `source.rpcId`. */
  prompt(sessionId: string, text: string, requestId: string): Promise<Outcome<object>>
}

export const branchingPort = (ctx: Context): BranchingPort => ({
  isLoaded: id => Promise.resolve(findService<{ get(id: string): unknown }>(ctx, 'sessions')?.get(id) !== undefined),
  hasFullAccess: (id, turn) => hasFullAccess(ctx, id, turn),
  prompt: (sessionId, text, requestId) => callController(ctx, 'prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] }, requestId),
})

import type { Context } from '@deepseek-ai/cordis'
import type { LogServices } from '../logs/sources.ts'
import { flushSession } from './activity.ts'
import { type BranchingPort, branchingPort } from './branching.ts'
import { type EventPort, eventPort } from './event.ts'
import { logServices } from './logs.ts'
import { type ModelPort, modelPort } from './model.ts'
import { type Probed, probe } from './probe.ts'

/**
 * What the worker may ask of DSH, on either generation. Arguments and results cross a thread boundary, so they are plain data,
 * and an error keeps only its message.
 */
export interface DshPort extends LogServices, EventPort, BranchingPort, ModelPort {
  /** Has DSH store what it holds of the session, if it is loaded. */
  flush(sessionId: string): Promise<void>
  features(): Promise<Probed>
}

export const createPort = (ctx: Context): DshPort => ({
  ...logServices(ctx),
  ...eventPort(ctx),
  ...branchingPort(ctx),
  ...modelPort(ctx),
  flush: id => flushSession(ctx, id),
  features: () => Promise.resolve(probe(ctx)),
})

import type { Context } from '@deepseek-ai/cordis'
import type { Features } from '../../shared-format/contract/host.ts'
import type { LogServices } from '../logs/sources.ts'
import { flushSession } from './activity.ts'
import { type BranchingPort, branchingPort } from './branching.ts'
import { type EventPort, eventPort } from './event.ts'
import { logServices } from './logs.ts'
import { type ModelPort, modelPort } from './model.ts'
import { findService } from './services.ts'

/**
 * What the worker may ask of DSH, on either generation. Arguments and results cross a thread boundary, so they are plain data,
 * and an error keeps only its message.
 */
export interface DshPort extends LogServices, EventPort, BranchingPort, ModelPort {
  /** Has DSH store what it holds of the session, if it is loaded. */
  flush(sessionId: string): Promise<void>
  features(): Promise<{ generation: '0.1' | '0.2'; features: Features }>
}

export function createPort(ctx: Context): DshPort {
  const has = (service: string): boolean => findService(ctx, service) !== undefined
  return {
    ...logServices(ctx),
    ...eventPort(ctx),
    ...branchingPort(ctx),
    ...modelPort(ctx),
    flush: id => flushSession(ctx, id),
    features: () => Promise.resolve({
      generation: 'readFrom' in (findService<object>(ctx, 'sessionPersistence') ?? {}) ? '0.1' : '0.2',
      features: {
        sessions: has('apiProxy') || has('sessionController'),
        workspaces: has('workspaceRegistry'),
        model: has('llm'),
        tools: has('tools'),
        commands: has('commands'),
      },
    }),
  }
}

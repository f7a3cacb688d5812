import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { causeOf } from '../problems.ts'
import { findService } from './services.ts'

export interface Failure {
  /** DSH's code in the words of 0.1, such as `session-not-found`, `agent-busy` or `writer-held`; `unavailable` without the service. */
  code: string
  message: string
  /** The session that the error names. After `workspace-attach-failed` it is the fork, which exists. */
  sessionId?: string
}

/** An error loses its code between threads, so a refusal travels as data. */
export type Outcome<Value> = { ok: Value } | { error: Failure }

type Result01 = { ok: true; value: unknown } | { ok: false; error: unknown }
type ApiProxy = { sessions: Record<string, ((call: { rpcId: string; payload: object }) => Promise<{ result: Result01 }>) | undefined> }
type SessionController = Record<string, ((request: object, signal?: AbortSignal) => unknown) | undefined>

const NOT_FOUND = /^(session\/not-found|SESSION_QUERY_SESSION_NOT_FOUND)$/

export function failureOf(error: unknown): { error: Failure } {
  const { code, message, details } = (error ?? {}) as { code?: unknown; message?: string; details?: { sessionId?: string } }
  const name = typeof code === 'string' ? code.replace(NOT_FOUND, 'session-not-found').replace(/^.*\//, '') : 'internal'
  return { error: { code: name, message: causeOf(message ?? error), sessionId: details?.sessionId } }
}

export const unavailable = (what: string): { error: Failure } => ({ error: { code: 'unavailable', message: what } })

/**
 * Calls one of DSH's session commands: `sessionController` on 0.2, `apiProxy.sessions` on 0.1. It never rejects.
 * A prompt's `requestId` is logged as its `source.rpcId` on both.
 */
export async function callController<Value>(ctx: Context, method: string, request: object, requestId: string = randomUUID()): Promise<Outcome<Value>> {
  try {
    const controller = findService<SessionController>(ctx, 'sessionController')
    if (controller?.[method]) {
      const value = method === 'prompt' ? controller[method]({ requestId, ...request }, new AbortController().signal) : controller[method](request)
      return { ok: (await value) as Value }
    }
    const answer = await findService<ApiProxy>(ctx, 'apiProxy')?.sessions[method]?.({ rpcId: requestId, payload: request })
    if (!answer) return unavailable(`session.${method}`)
    return answer.result.ok ? { ok: answer.result.value as Value } : failureOf(answer.result.error)
  } catch (error) {
    return failureOf(error)
  }
}

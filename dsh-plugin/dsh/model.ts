import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Recipient } from '../../shared-format/contract/bring-back.ts'
import { causeOf } from '../problems.ts'
import { contextOf, currentModel, isBusy } from './context.ts'
import type { Outcome } from './controller.ts'
import { deliver, type Delivery } from './delivery.ts'
import { findService } from './services.ts'

export interface ModelCall {
  /** For `cancelModelCall`. */
  callId: string
  /** Its current model answers. */
  sessionId: string
  prompt: string
  /** The prompt follows the session's whole context. Otherwise it is all that the model sees. */
  inContext: boolean
  maxTokens?: number
  timeoutMs: number
}

export type ModelFailure = 'no-model' | 'source-busy' | 'overflow' | 'timeout' | 'cancelled' | 'empty-reply' | 'cut-off' | 'tool-call' | 'provider-error'
export type ModelAnswer = { text: string } | { failure: ModelFailure; detail?: string }

export interface ModelPort {
  recipient(sessionId: string): Promise<Recipient | undefined>
  isBusy(sessionId: string): Promise<boolean>
  /** One model call. It writes to no log, loads no session and is not retried. */
  callModel(call: ModelCall): Promise<ModelAnswer>
  cancelModelCall(callId: string): Promise<void>
  /** Puts a bring-back before a session, and loads that if need be. */
  deliver(sessionId: string, delivery: Delivery): Promise<Outcome<object>>
}

interface Finish {
  kind: string
  failure?: { code?: string; message?: string }
}

interface Llm {
  stream(options: object): AsyncIterable<{ type: string; text?: string; reason?: Finish }>
}

function answerOf(text: string, { kind, failure }: Finish): ModelAnswer {
  if (kind === 'stop') return text.trim() ? { text: text.trim() } : { failure: 'empty-reply' }
  if (kind === 'max-tokens') return { failure: 'cut-off' }
  if (kind === 'tool-calls') return { failure: 'tool-call' }
  if (failure?.code === 'CONTEXT_WINDOW_EXCEEDED') return { failure: 'overflow' }
  if (failure?.code === 'EMPTY_RESPONSE') return { failure: 'empty-reply' }
  return { failure: 'provider-error', detail: causeOf(failure?.message ?? kind) }
}

async function callModel(ctx: Context, { sessionId, prompt, inContext, maxTokens }: ModelCall, signal: AbortSignal): Promise<ModelAnswer> {
  const llm = findService<Llm>(ctx, 'llm')
  const selection = await currentModel(ctx, sessionId)
  if (!llm || !selection) return { failure: 'no-model' }
  const context = inContext ? await contextOf(ctx, sessionId) : { messages: [] }
  if (!context) return { failure: 'source-busy' }
  signal.throwIfAborted()

  const ask = { id: randomUUID(), role: 'user', content: [{ type: 'text', text: prompt }], source: { kind: 'user' } }
  let text = ''
  let finish: Finish = { kind: 'max-tokens' }
  for await (const chunk of llm.stream({ ...selection, ...context, ...(maxTokens && { maxTokens }), messages: [...context.messages, ask], signal })) {
    if (chunk.type === 'text-delta') text += chunk.text
    if (chunk.type === 'finish' && chunk.reason) finish = chunk.reason
  }
  return answerOf(text, finish)
}

export function modelPort(ctx: Context): ModelPort {
  const calls = new Map<string, AbortController>()
  return {
    isBusy: id => Promise.resolve(isBusy(ctx, id)),
    deliver: (id, delivery) => deliver(ctx, id, delivery),
    cancelModelCall: callId => Promise.resolve(calls.get(callId)?.abort('cancelled')),

    async recipient(id) {
      const selection = findService(ctx, 'llm') ? await currentModel(ctx, id) : undefined
      return selection && { provider: selection.provider, model: selection.model }
    },

    async callModel(call) {
      const stop = new AbortController()
      const timer = setTimeout(() => stop.abort('timeout'), call.timeoutMs).unref()
      calls.set(call.callId, stop)
      // First in the race, and it does not wait for an adapter that is slow to notice.
      const stopped = new Promise<ModelAnswer>(done => stop.signal.addEventListener('abort', () => done({ failure: stop.signal.reason as ModelFailure })))
      try {
        return await Promise.race([stopped, callModel(ctx, call, stop.signal)])
      } finally {
        clearTimeout(timer)
        calls.delete(call.callId)
      }
    },
  }
}

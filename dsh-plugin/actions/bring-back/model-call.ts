import { randomUUID } from 'node:crypto'
import type { Recipient } from '../../../shared-format/contract/bring-back.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { redactedJson } from '../../../shared-format/safe-text/redact.ts'
import { bringBackWords } from '../../../shared-format/words/bring-back.ts'
import type { ModelCall, ModelFailure } from '../../dsh/model.ts'
import type { Caller, Host } from '../host.ts'
import { ownerOf } from '../owner.ts'

/** Under the five minutes after which Node's `fetch` gives up on an answer. */
const TIMEOUT_SECONDS = Number(process.env.GROVE_MODEL_TIMEOUT_SECONDS) || 240

const STATUS: Record<ModelFailure, number> = {
  'no-model': 409, 'source-busy': 409, overflow: 413, timeout: 504, cancelled: 499, 'empty-reply': 502, 'cut-off': 502, 'tool-call': 502, 'provider-error': 502,
}

export const modelError = ({ language }: Caller, failure: ModelFailure, detail = String(TIMEOUT_SECONDS)): RouteError =>
  new RouteError(STATUS[failure], failure, bringBackWords[language].failures[failure](detail))

/** Conversation text for a prompt: redacted JSON in which no `<` is left that could close the fence. */
export const asData = (value: unknown): string => `<data>\n${redactedJson(value, 1).replaceAll('<', '\\u003c')}\n</data>`

/** Who would answer a call for this session. */
export async function recipientOf(host: Host, caller: Caller, sessionId: string): Promise<Recipient> {
  const recipient = await (await ownerOf(host, caller, sessionId)).recipient(sessionId)
  if (!recipient) throw modelError(caller, 'no-model')
  return recipient
}

/**
 * Asks the session's current model, until `caller.signal` aborts. The model sees only `prompt`, unless `inContext` is set.
 * Each way to fail is a `RouteError` with a code of its own.
 */
export async function complete(
  host: Host, caller: Caller, sessionId: string, prompt: string, options: Partial<Pick<ModelCall, 'inContext' | 'maxTokens'>> = {},
): Promise<string> {
  const dsh = await ownerOf(host, caller, sessionId)
  if (caller.signal.aborted) throw modelError(caller, 'cancelled')
  const callId = randomUUID()
  const cancel = (): void => void dsh.cancelModelCall(callId).catch(() => undefined)
  caller.signal.addEventListener('abort', cancel)
  try {
    const answer = await dsh.callModel({ callId, sessionId, prompt, inContext: false, timeoutMs: TIMEOUT_SECONDS * 1000, ...options })
    if ('failure' in answer) throw modelError(caller, answer.failure, answer.detail)
    return answer.text
  } finally {
    caller.signal.removeEventListener('abort', cancel)
  }
}

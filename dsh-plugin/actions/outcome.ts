import { RouteError } from '../../shared-format/route-error.ts'
import { branchingWords } from '../../shared-format/words/branching.ts'
import type { Outcome } from '../dsh/controller.ts'
import type { Caller } from './host.ts'

/** The value of a call into DSH, or its refusal thrown in the caller's language. */
export function accepted<Value>(outcome: Outcome<Value>, { language }: Caller): Value {
  if ('ok' in outcome) return outcome.ok
  const { code, message } = outcome.error
  const words = branchingWords[language]
  if (code === 'unavailable') throw new RouteError(501, code, words.unavailable(message))
  if (code === 'writer-held') throw new RouteError(409, code, words.heldElsewhere)
  if (code === 'internal') throw new RouteError(502, 'dsh-refused', words.refused(message))
  throw new RouteError(code === 'session-not-found' ? 404 : 409, code, words.refused(message))
}

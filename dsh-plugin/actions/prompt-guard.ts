import { RouteError } from '../../shared-format/route-error.ts'
import { branchingWords } from '../../shared-format/words/branching.ts'
import { causeOf } from '../problems.ts'
import type { Caller, Host } from './host.ts'
import { ownerOf } from './owner.ts'

/**
 * A sandboxed agent can read the token, so the token may put no text before an agent that has no sandbox.
 * With `turn`, the text is for a fork at that turn.
 */
export async function guardPrompt(host: Host, caller: Caller, sessionId: string, turn?: number): Promise<void> {
  if (caller.door !== 'token' || host.grove.configuration().settings.tokenMayPromptFullAccess) return
  const words = branchingWords[caller.language]
  const isFull = await (await ownerOf(host, caller, sessionId)).hasFullAccess(sessionId, turn).catch((error: unknown) => {
    throw new RouteError(502, 'dsh-refused', words.refused(causeOf(error)))
  })
  if (isFull) throw new RouteError(403, 'full-access', words.fullAccess)
}

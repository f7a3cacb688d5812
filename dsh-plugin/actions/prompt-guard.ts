import { RouteError } from '../../shared-format/route-error.ts'
import { branchingWords } from '../../shared-format/words/branching.ts'
import { runningHosts } from '../doors/host-address.ts'
import { presentPids } from '../presence.ts'
import { causeOf } from '../problems.ts'
import type { Caller, Host } from './host.ts'
import { ownerOf } from './owner.ts'

/** A headless DSH has no address to hand a prompt to, and on 0.1 nothing stops a second writer from corrupting its log. */
async function isRunningHeadless(host: Host, caller: Caller, sessionId: string): Promise<boolean> {
  const { home, library } = host.grove
  if (!library.sessions.get(sessionId)?.isRunning) return false
  const reachable = [process.pid, ...runningHosts(home).map(({ pid }) => pid)]
  return presentPids(home).some(pid => !reachable.includes(pid)) && !(await (await ownerOf(host, caller, sessionId)).isLoaded(sessionId))
}

/**
 * Refuses a prompt that is not safe to send. A sandboxed agent can read the token, so the token may put no text before an agent
 * that has no sandbox. With `turn`, the text is for a fork at that turn.
 */
export async function guardPrompt(host: Host, caller: Caller, sessionId: string, turn?: number): Promise<void> {
  const words = branchingWords[caller.language]
  if (turn === undefined && (await isRunningHeadless(host, caller, sessionId))) throw new RouteError(409, 'writer-held', words.heldElsewhere)
  if (caller.door !== 'token' || host.grove.configuration().settings.tokenMayPromptFullAccess) return
  const isFull = await (await ownerOf(host, caller, sessionId)).hasFullAccess(sessionId, turn).catch((error: unknown) => {
    throw new RouteError(502, 'dsh-refused', words.refused(causeOf(error)))
  })
  if (isFull) throw new RouteError(403, 'full-access', words.fullAccess)
}

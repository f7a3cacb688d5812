import type { SubtreePlan } from '../../../shared-format/contract/branching.ts'
import type { Branch } from '../../../shared-format/model.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import type { Caller, Host } from '../host.ts'
import { awaitHistory, freshSession, locateBranch } from '../locate.ts'
import { accepted } from '../outcome.ts'
import { ownerOf } from '../owner.ts'
import { lineageOf } from '../reading/relatives.ts'

export const isConversation = ({ kind }: Branch): boolean => kind !== 'subagent'

const isRunning = ({ state }: Branch): boolean => state === 'running' || state === 'waiting'

/** The session's branch and all that are drawn under it, each after its parent. */
export async function subtreeOf(host: Host, caller: Caller, sessionId: string): Promise<Branch[]> {
  await awaitHistory(host, caller)
  await freshSession(host, sessionId, caller)
  const { tree, branch } = await locateBranch(host, sessionId, caller)
  return [branch, ...lineageOf(tree, branch).descendants]
}

export function refusalToDelete(branches: readonly Branch[], logRoot: string | undefined, { language }: Caller): RouteError | undefined {
  const words = branchingWords[language]
  // A subagent goes with the branch that started it.
  const foreign = branches.find((branch, n) => !branch.madeByGrove && (n === 0 || isConversation(branch)))
  if (!branches[0]?.parent) return new RouteError(409, 'undeletable', words.isRoot)
  if (foreign) return new RouteError(409, 'undeletable', words.notOurs(foreign.title))
  return logRoot === undefined ? new RouteError(501, 'other-backend', words.otherBackend) : undefined
}

export async function planSubtree(host: Host, caller: Caller, sessionId: string): Promise<SubtreePlan> {
  const words = branchingWords[caller.language]
  const branches = await subtreeOf(host, caller, sessionId)
  const { logRoot, archiveStopsWork } = await host.dsh.storage()
  const running = branches.filter(isRunning).map(({ title }) => title)
  const withWorktree: string[] = []
  for (const { id, title } of branches) if (await host.dsh.madeWorktree(id)) withWorktree.push(title)
  return {
    sessions: branches.map(branch => ({ sessionId: branch.id, title: branch.title, running: isRunning(branch) })),
    warnings: [
      ...(running.length > 0 ? [archiveStopsWork ? words.stopsWork(running) : words.keepsWorking(running)] : []),
      ...(withWorktree.length > 0 ? [words.removesWorktree(withWorktree)] : []),
    ],
    undeletable: refusalToDelete(branches, logRoot, caller)?.message,
  }
}

/** Leaves first, so that a failure midway strands no branch under an archived one. Subagents follow their conversation in DSH. */
export async function setArchived(host: Host, caller: Caller, branches: readonly Branch[], archived: boolean): Promise<string[]> {
  const ids = branches.filter((branch, n) => n === 0 || isConversation(branch)).map(({ id }) => id)
  // Each DSH keeps its own list and writes it whole. The one that runs a session must know, and this one writes last.
  for (const id of ids) {
    const owner = await ownerOf(host, caller, id)
    if (owner !== host.dsh) accepted(await owner.setArchived(id, archived), caller)
  }
  for (const id of archived ? ids.toReversed() : ids) accepted(await host.dsh.setArchived(id, archived), caller)
  return ids
}

export async function archive(host: Host, caller: Caller, sessionId: string, archived: boolean): Promise<{ sessionIds: string[] }> {
  const sessionIds = await setArchived(host, caller, await subtreeOf(host, caller, sessionId), archived)
  await host.sync.look()
  return { sessionIds }
}

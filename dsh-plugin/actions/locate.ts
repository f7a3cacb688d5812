import { once } from 'node:events'
import type { Branch, Tree, Turn } from '../../shared-format/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { indexOf } from '../../shared-format/tree.ts'
import { routeWords } from '../../shared-format/words/routes.ts'
import type { Session } from '../logs/summary.ts'
import type { Caller, Host } from './host.ts'

/** The session as it is this moment: what DSH has not yet stored is stored and read first. */
export async function freshSession({ grove, sync, dsh }: Host, id: string, { language }: Caller): Promise<Session> {
  await dsh.flush(id)
  await sync.refresh([id])
  const session = grove.forest.treeIdOf(id) === undefined ? undefined : grove.library.sessions.get(id)
  if (!session) throw new RouteError(404, 'session-not-found', routeWords[language].noSession(id))
  return session
}

/** For what would be wrong with a branch missing. It waits only while a long history is first being read. */
export async function awaitHistory({ sync }: Host, { signal }: Caller): Promise<void> {
  if (!signal.aborted) await Promise.race([sync.caughtUp, once(signal, 'abort')])
  signal.throwIfAborted()
}

export function findBranch({ grove: { forest } }: Pick<Host, 'grove'>, id: string): { tree: Tree; branch: Branch } | undefined {
  const tree = forest.tree(forest.treeIdOf(id) ?? '')
  const branch = tree && indexOf(tree).branch(id)
  return branch && { tree, branch }
}

/** The session's branch as last read, which is at most a moment old. Only an unknown session is looked for first. */
export async function locateBranch(host: Host, id: string, caller: Caller): Promise<{ tree: Tree; branch: Branch }> {
  if (!findBranch(host, id)) await freshSession(host, id, caller)
  const found = findBranch(host, id)
  if (!found) throw new RouteError(404, 'session-empty', routeWords[caller.language].noTurns)
  return found
}

/** Any turn of the session, inherited or not, and the branch that it is drawn on. */
export async function locateTurn(host: Host, id: string, number: number, caller: Caller): Promise<{ tree: Tree; branch: Branch; turn: Turn }> {
  const start = await locateBranch(host, id, caller)
  const search = (): ReturnType<typeof findBranch> => {
    let at = findBranch(host, id)
    while (at && number < (at.branch.turns[0]?.turn ?? Infinity)) {
      const from = at.branch.parent ?? at.branch.clonedFrom
      at = from && findBranch(host, from.id)
    }
    return at
  }
  const last = start.branch.turns.at(-1)
  if (number > (last?.turn ?? 0) || (number === last?.turn && last.status === 'running')) await freshSession(host, id, caller)
  const at = host.grove.library.sessions.get(id)?.turns.some(({ turn }) => turn === number) ? search() : undefined
  const turn = at?.branch.turns.find(({ turn }) => turn === number)
  if (!at || !turn) throw new RouteError(404, 'turn-not-found', routeWords[caller.language].noTurn(number))
  return { ...at, turn }
}

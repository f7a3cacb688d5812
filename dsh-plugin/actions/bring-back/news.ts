import type { Turn } from '../../../shared-format/model.ts'
import { titleOf } from '../../../shared-format/render/phrases.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { bringBackWords } from '../../../shared-format/words/bring-back.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import type { Session } from '../../logs/summary.ts'
import type { Caller, Host } from '../host.ts'
import { findBranch, freshSession } from '../locate.ts'

export interface Ends {
  sourceId?: string
  sourceIds?: string[]
  targetId: string
}

export interface End {
  id: string
  title: string
  session: Session
}

/** The sessions at both ends of a bring-back, as they are this moment. */
export async function endsOf(host: Host, { sourceId, sourceIds = [], targetId }: Ends, caller: Caller): Promise<{ sources: End[]; target: End }> {
  const words = bringBackWords[caller.language]
  const ids = [...new Set(sourceId === undefined ? sourceIds : [sourceId, ...sourceIds])]
  if (ids.length === 0) throw new RouteError(400, 'bad-request', words.noSource)
  if (ids.includes(targetId)) throw new RouteError(400, 'bad-request', words.sameSession)
  const [target, ...sources] = await Promise.all([targetId, ...ids].map(async (id): Promise<End> => {
    const session = await freshSession(host, id, caller)
    return { id, session, title: titleOf(fileWords[caller.language], findBranch(host, id)?.branch ?? { title: '' }) }
  })) as [End, ...End[]]
  if (target.session.header.origin === 'subagent') throw new RouteError(409, 'target-subagent', words.subagentTarget)
  return { sources, target }
}

/** The source's turns that are not in the target's own log, and those of them that no bring-back has covered either. */
export function newsFor({ grove: { annotations, forest, library } }: Host, target: End, source: End): { sinceFork: Turn[]; fresh: Turn[] } {
  const { turns, keys, inherited, isRunning } = target.session
  const shared = new Set(keys)
  // A fork also knows what was brought back into the turns that it inherited.
  const held = new Set(turns.flatMap(({ bringBacks = [] }) => bringBacks))
  // One that is not in the log may be waiting for a turn. Otherwise it was dropped from the queue, and covers nothing.
  const mayBeWaiting = turns.length === inherited || isRunning
  const received = [target.id, ...forest.ancestorsOf(target.id)].flatMap(id => annotations.of(id).returns ?? [])
    .filter(sent => held.has(sent.message ?? '') || (mayBeWaiting && sent.target === target.id))
  const covered = new Set(received.flatMap(sent => (library.sessions.get(sent.source)?.turns ?? []).filter(({ turn }) => turn <= sent.through).map(({ key }) => key)))
  const sinceFork = source.session.turns.filter(({ key }) => !shared.has(key))
  return { sinceFork, fresh: sinceFork.filter(({ key }) => !covered.has(key)) }
}

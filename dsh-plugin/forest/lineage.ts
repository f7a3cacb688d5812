import type { Session } from '../logs/summary.ts'
import type { Edge, Lineage, LineageStore } from '../store/lineage.ts'

export interface Placement extends Lineage {
  edge?: Edge
  /** False while it leans on a session that is nowhere to be found, and may yet be read. */
  settled: boolean
}

/** Works out where each session came from. */
export interface Genealogy {
  /** Call it for each session that is new or has changed, before `place`. True if an unsettled placement was missing it. */
  notice(session: Session): boolean
  /** Forgets what was worked out for a session, so that the next `place` looks again. */
  reconsider(id: string): void
  place(session: Session): Placement
  /** Also for a session that is gone. */
  lineageOf(id: string): Lineage | undefined
}

/** Stands for the session that ran a turn, when that was gone before Grove ever saw it. */
const LOST = 'lost-'

export const isSubagent = (session: Session): boolean => session.header.origin === 'subagent'

export const byAge = (a: Session, b: Session): number => a.header.createdAt - b.header.createdAt || (a.header.id < b.header.id ? -1 : 1)

export function createGenealogy(sessions: ReadonlyMap<string, Session>, store: LineageStore): Genealogy {
  const placements = new Map<string, Placement>()
  /** By a turn's key, the session that ran it. */
  const runners = new Map<string, string>()
  const noticed = new Map<string, number>()

  /** The sessions and turn keys that placements have looked for in vain. */
  const missed = new Set<string>()

  function notice(session: Session): boolean {
    const { id } = session.header
    let wasMissed = missed.delete(id)
    const learn = (key: string, runner: string): void => {
      runners.set(key, runner)
      wasMissed = missed.delete(key) || wasMissed
    }
    // A fork made after a turn's owner is gone learns of it from the forks that knew it.
    const remembered = session.inherited > 0 && !noticed.has(id) ? (store.get(id)?.origins ?? []) : []
    remembered.forEach((origin, n) => {
      const key = session.keys[n]
      if (key !== undefined && !runners.has(key) && !origin.startsWith(LOST)) learn(key, origin)
    })
    // The last turn seen may have been running, and a turn's key is not final until it has a message.
    for (const key of session.keys.slice(Math.max(session.inherited, (noticed.get(id) ?? 0) - 1))) {
      const rival = sessions.get(runners.get(key) ?? '')
      if (!rival || byAge(session, rival) < 0) learn(key, id)
    }
    noticed.set(id, session.keys.length)
    return wasMissed
  }

  function originsOf(session: Session, named: Session | undefined, stored: Lineage | undefined): string[] {
    const namedOrigins = named && place(named).origins
    return session.keys.slice(0, session.inherited).map((key, n) => {
      const remembered = stored?.origins[n]
      if (remembered && !remembered.startsWith(LOST)) return remembered
      if (named?.keys[n] === key) return namedOrigins?.[n] ?? named.header.id
      const runner = runners.get(key)
      if (runner !== undefined && runner !== session.header.id) return runner
      missed.add(key)
      return LOST + key
    })
  }

  function workOut(session: Session): Placement {
    const { id, parentSession } = session.header
    const edge = store.edgeTo(id)
    const parent = edge?.parent ?? parentSession
    if (parent === undefined && session.inherited === 0) return { tree: id, origins: [], settled: true }

    const stored = store.get(id)
    const origins = originsOf(session, sessions.get(parent ?? ''), stored)
    // A fork leaves the session that ran its last inherited turn, whichever one the user was looking at.
    const source = (isSubagent(session) ? parent : undefined) ?? origins.at(-1) ?? parent
    const line = [...origins, source ?? id]
    const living = sessions.get(line.findLast(other => sessions.has(other)) ?? '')
    const direct = living && living.header.id === source ? place(living) : undefined
    const tree = edge?.kind === 'clone' ? id : (direct?.tree ?? stored?.tree ?? store.get(source ?? '')?.tree ?? (living ? place(living).tree : line[0]) ?? id)
    const placement = { tree, source, origins, edge, settled: direct ? direct.settled : stored !== undefined }
    if (placement.settled) store.put(id, placement)
    else if (source !== undefined && !direct) missed.add(source)
    return placement
  }

  function place(session: Session): Placement {
    const { id } = session.header
    let placement = placements.get(id)
    if (!placement) {
      // Logs that name each other as parents end here.
      placements.set(id, { tree: id, origins: [], settled: true })
      placements.set(id, (placement = workOut(session)))
    }
    return placement
  }

  return {
    notice,
    place,
    reconsider: id => void placements.delete(id),
    lineageOf: id => placements.get(id) ?? store.get(id),
  }
}

import { hash, hashAll } from '../../shared-format/hash.ts'
import type { Tree } from '../../shared-format/model.ts'
import type { Session } from '../logs/summary.ts'
import type { LineageStore } from '../store/lineage.ts'
import type { AnnotationSource } from './annotations.ts'
import { buildTree } from './build-tree.ts'
import { byAge, createGenealogy } from './lineage.ts'

/** The sessions of a DSH home as trees. A tree is built when it is asked for, and is the same object until it changes. */
export interface Forest {
  /** Takes in sessions that are new, changed or gone. Returns the ids of the trees that this touches. */
  update(sessionIds: Iterable<string>): Set<string>
  setArchived(ids: ReadonlySet<string>): Set<string>
  treeIds(): string[]
  /** Nothing for a tree that has no turn yet. */
  tree(id: string): Tree | undefined
  treeIdOf(sessionId: string): string | undefined
  /** The tree without some of its sessions. Whatever came from one of those must be left out too. */
  treeWithout(id: string, isLeftOut: (sessionId: string) => boolean): Tree | undefined
  /** Every session that this one took turns or a task from, directly or not, living or gone. */
  ancestorsOf(sessionId: string): Set<string>
  /** False while a session in it leans on one that has not been found. */
  isSettled(id: string): boolean
  /** Equal, also between processes, while the same logs would give the same trees. */
  stamp(): string
}

export function createForest(stored: ReadonlyMap<string, Session>, store: LineageStore, annotations: AnnotationSource): Forest {
  /** Those that are stored, less those that the user has deleted. */
  const sessions = new Map<string, Session>()
  const genealogy = createGenealogy(sessions, store)
  const members = new Map<string, Set<string>>()
  const treeIds = new Map<string, string>()
  const unsettled = new Set<string>()
  const built = new Map<string, Tree | undefined>()
  let archived: ReadonlySet<string> = new Set()
  let stamp: string | undefined

  const sessionsOf = (ids: Iterable<string>): Session[] => [...ids].flatMap(id => sessions.get(id) ?? []).sort(byAge)
  const build = (id: string, ids: Iterable<string>): Tree | undefined =>
    buildTree(id, sessionsOf(ids), { genealogy, annotations, exists: other => sessions.has(other), archived })

  function touch(touched: Set<string>, tree: string | undefined): void {
    if (tree === undefined) return
    stamp = undefined
    touched.add(tree)
    built.delete(tree)
  }

  function update(sessionIds: Iterable<string>): Set<string> {
    const changed = new Set(sessionIds)
    const touched = new Set<string>()
    for (const id of changed) {
      const session = annotations.of(id).hidden ? undefined : stored.get(id)
      if (session) sessions.set(id, session)
      else sessions.delete(id)
    }
    const wereMissed = sessionsOf(changed).filter(session => genealogy.notice(session)).length > 0
    const doubtful = new Set([...changed, ...(wereMissed ? unsettled : [])])
    for (const id of doubtful) genealogy.reconsider(id)
    for (const session of sessionsOf(doubtful)) genealogy.place(session)

    // A clone in another tree may have to take over the turns of a session that is gone.
    if ([...changed].some(id => !sessions.has(id))) for (const tree of members.keys()) touch(touched, tree)

    for (const id of doubtful) {
      const session = sessions.get(id)
      const placement = session && genealogy.place(session)
      const old = treeIds.get(id)
      touch(touched, old)
      touch(touched, placement?.tree)
      if (old !== undefined && members.get(old)?.delete(id) && members.get(old)?.size === 0) members.delete(old)
      treeIds.delete(id)
      unsettled.delete(id)
      if (!placement) continue
      treeIds.set(id, placement.tree)
      members.set(placement.tree, (members.get(placement.tree) ?? new Set<string>()).add(id))
      if (!placement.settled) unsettled.add(id)
    }
    return touched
  }

  function tree(id: string): Tree | undefined {
    if (!built.has(id)) built.set(id, build(id, members.get(id) ?? []))
    return built.get(id)
  }

  return {
    update,
    tree,
    treeIds: () => [...members.keys()],
    treeIdOf: id => treeIds.get(id),
    isSettled: id => ![...(members.get(id) ?? [])].some(member => unsettled.has(member)),
    stamp: () => (stamp ??= hashAll([...sessions].map(([id, session]) =>
      hash(id, JSON.stringify([genealogy.place(session), annotations.of(id), archived.has(id)]))))),

    setArchived(ids) {
      const touched = new Set<string>()
      for (const id of [...ids, ...archived]) if (ids.has(id) !== archived.has(id)) touch(touched, treeIds.get(id))
      archived = ids
      return touched
    },

    treeWithout(id, isLeftOut) {
      const all = [...(members.get(id) ?? [])]
      const kept = all.filter(member => !isLeftOut(member))
      return kept.length === all.length ? tree(id) : build(id, kept)
    },

    ancestorsOf(sessionId) {
      const found = new Set([sessionId])
      for (const id of found) {
        const lineage = genealogy.lineageOf(id)
        const named = store.edgeTo(id)?.parent ?? sessions.get(id)?.header.parentSession
        for (const other of [...(lineage?.origins ?? []), lineage?.source, named]) if (other !== undefined) found.add(other)
      }
      found.delete(sessionId)
      return found
    },
  }
}

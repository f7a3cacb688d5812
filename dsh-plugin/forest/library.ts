import { groupBy } from '../../shared-format/group.ts'
import { hash, hashAll } from '../../shared-format/hash.ts'
import { loadDecoder } from '../logs/frames.ts'
import type { Header } from '../logs/header.ts'
import type { LogSource, StoredLog } from '../logs/sources.ts'
import type { Session } from '../logs/summary.ts'
import type { Problems } from '../problems.ts'
import type { Cache, CachedLog } from '../store/cache.ts'
import { StoreLost } from '../store/damage.ts'

const LAST_RETRY_MS = 60_000

/** Every session of a DSH home, kept current by reading only what its log has gained. */
export interface Library {
  sessions: ReadonlyMap<string, Session>
  /**
   * Forgets the sessions that are gone, and returns the logs with something new: families of relatives, the newest first.
   * `fresh` are those of them, in order, that are files and the only logs of sessions never read.
   */
  scan(): Promise<{ removed: string[]; families: StoredLog[][]; fresh: StoredLog[] }>
  /** The logs of these sessions, if they have something new. */
  find(ids: Iterable<string>): Promise<StoredLog[]>
  /** Returns the session's id. A log that cannot be read is reported, and tried again when it changes. */
  read(log: StoredLog): Promise<string | undefined>
  /** Where the session's log is stored: its folder, or its id if only DSH's services can read it. */
  placeOf(id: string): string | undefined
  /** The session's log is there, though it cannot be read. */
  isUnreadable(id: string): boolean
  /** Equal, also between processes, while the same logs have been read equally far. */
  stamp(): string
  /** New logs wait until `work` has ended, so that a fork is not drawn before its edge and title are known. It must not wait for the sync. */
  holdNew<Result>(work: Promise<Result>): Promise<Result>
}

interface Known {
  revision: string
  id?: string
  /** The cache's reading that the session in memory is from. */
  loaded?: string
  /** What a problem with it was reported under. */
  failed?: string
  /** For a failure that may pass by itself. */
  retry?: { since: number; at: number }
}

function familiesOf(logs: readonly StoredLog[]): { log: StoredLog; header?: Header }[][] {
  const headed = logs.toSorted((a, b) => b.modifiedAt - a.modifiedAt).map(log => ({ log, header: logs.length > 1 ? log.header() : undefined }))
  const parents = new Map(headed.flatMap(({ header }) => (header?.parentSession ? [[header.id, header.parentSession]] : [])))
  const families = groupBy(headed, ({ log, header }) => {
    const line = new Set([header?.id ?? log.place])
    for (const id of line) line.add(parents.get(id) ?? id)
    return [...line].at(-1)
  })
  // Sources before their forks, so that a copied turn is not stored on its way.
  return [...families.values()].map(family => family.sort((a, b) => (a.header?.createdAt ?? 0) - (b.header?.createdAt ?? 0)))
}

export function createLibrary(source: LogSource, cache: Cache, problems: Problems): Library {
  const sessions = new Map<string, Session>()
  const known = new Map<string, Known>()
  const places = new Map<string, string>()
  for (const { place, revision, reading, session } of cache.load()) {
    known.set(place, { revision, loaded: reading, id: session.header.id })
    places.set(session.header.id, place)
    sessions.set(session.header.id, session)
  }

  let held: Promise<unknown> | undefined
  let stamp: string | undefined
  const isNew = (log: StoredLog): boolean =>
    known.get(log.place)?.revision !== log.revision || Date.now() >= (known.get(log.place)?.retry?.at ?? Infinity)

  async function fold(log: StoredLog): Promise<CachedLog> {
    const { place, revision } = log
    const before = known.get(place)
    const cached = before ? undefined : cache.at(place, revision)
    if (cached && !places.has(cached.session.header.id)) return cached
    const resume = cache.resume(place)
    const read = await log.read(resume)
    const { id } = read.fold.state.header
    if ((places.get(id) ?? place) !== place) throw new Error(`it is a second copy of session ${id}`)
    const turns = resume && before?.loaded === resume.reading ? sessions.get(id)?.turns : undefined
    return cache.save({ place, revision, from: resume?.reading, known: turns }, read.fold, read.cursor) ?? fold(log)
  }

  function forget(gone: readonly string[]): string[] {
    cache.forget(gone)
    stamp = undefined
    const ids = gone.flatMap(place => {
      const { id, failed } = known.get(place) ?? {}
      known.delete(place)
      if (failed) problems.clear('log', failed)
      return id !== undefined && places.get(id) === place ? [id] : []
    })
    for (const id of ids) {
      places.delete(id)
      sessions.delete(id)
    }
    // One of them may have been refused as a second copy.
    for (const entry of known.values()) if (entry.failed) entry.revision = ''
    return ids
  }

  return {
    sessions,
    placeOf: id => places.get(id),
    stamp: () => (stamp ??= hashAll([...places].map(([id, place]) => hash(id, known.get(place)?.loaded ?? '')))),

    async scan() {
      const closed: string[] = []
      problems.clear('backend')
      const onError = (place: string, error: unknown): StoredLog[] => {
        closed.push(place)
        problems.report('backend', place || 'DSH', error)
        return []
      }
      const logs = await source.list(() => false, onError).catch((error: unknown) => onError('', error))
      const present = new Set(logs.map(({ place }) => place))
      const gone = [...known.keys()].filter(place => !present.has(place) && !closed.some(folder => place.startsWith(folder)))
      const removed = gone.length > 0 ? forget(gone) : []
      const news = logs.filter(isNew)
      if (news.length > 0) await loadDecoder()
      const families = familiesOf(news)
      const copies = groupBy(source.at ? families.flat() : [], ({ header }) => header?.id)
      const fresh = [...copies].flatMap(([id, [only, other]]) => (id !== undefined && only && !other && !places.has(id) ? only.log : []))
      return { removed, families: families.map(family => family.map(({ log }) => log)), fresh }
    },

    async find(ids) {
      const names = [...ids]
      const wanted = names.map(id => places.get(id))
      if (source.at && wanted.every(place => place !== undefined)) return wanted.flatMap(place => source.at?.(place) ?? []).filter(isNew)
      // DSH names a session's folder after its id. Any history that is still unread keeps its turn.
      const isWanted = (place: string): boolean => names.some(id => place.endsWith(id))
      return (await source.list(place => !wanted.includes(place) && !isWanted(place), () => undefined).catch(() => [])).filter(isNew)
    },

    holdNew(work) {
      held = Promise.allSettled([held, work]).then(() => undefined)
      return work
    },

    async read(log) {
      const { place, revision } = log
      await loadDecoder()
      if (!known.has(place)) await held
      const before = known.get(place)
      if (before?.failed) problems.clear('log', before.failed)
      try {
        const { session, reading } = await fold(log)
        const { id } = session.header
        known.set(place, { revision, loaded: reading, id })
        places.set(id, place)
        sessions.set(id, session)
        stamp = undefined
        return id
      } catch (error) {
        if (error instanceof StoreLost) throw error
        problems.report('log', log.name, error)
        // A failure of the system, unlike one of the log, may pass by itself. Ever more slowly, since each try may read the whole log.
        const passing = error instanceof Error && ('syscall' in error || 'errcode' in error)
        const since = before?.retry?.since ?? Date.now()
        const retry = passing ? { since, at: Date.now() + Math.min(LAST_RETRY_MS, (Date.now() - since) / 2) } : undefined
        known.set(place, { ...before, revision, retry, id: before?.id ?? log.header()?.id, failed: log.name })
        return undefined
      }
    },

    isUnreadable: id => !sessions.has(id) && [...known.values()].some(entry => entry.failed && entry.id === id),
  }
}

import { posix } from 'node:path'
import { revisionOf } from '../files.ts'
import type { Problems } from '../problems.ts'
import type { FileRecord } from '../store/file-records.ts'
import type { Shelves } from './shelves.ts'

const MANY_FILES = 10
/** More than one, since a file may be missing. */
const CASE_PROBES = 10
/** A sync client may deliver the two halves of a move far apart. */
const SEARCH_AGAIN_MS = 30_000

/** One tree's folder is deleted on purpose. Files of several at once look more like a sync or a disk gone wrong. */
export const isMassLoss = (lost: readonly FileRecord[], outOf: number): boolean =>
  new Set(lost.map(({ group }) => group)).size > 1 && (lost.length >= MANY_FILES || lost.length === outOf)

export interface Audit {
  /**
   * Compares the vault with the records, and follows what has moved. `displaced` are files whose path holds something else.
   * Returns the groups to write again, or nothing if so much has vanished that writing must pause.
   */
  run(displaced?: ReadonlySet<string>): Set<string> | undefined
}

export function createAudit({ disk, records, finder }: Shelves, problems: Problems): Audit {
  /** The revision at which each file was last seen, so that one which cannot be merged is not tried on every round. */
  const seen = new Map<string, string>()
  let searchedAt = 0
  let speltAt = 0

  function follow(record: FileRecord, path: string): void {
    problems.clear('foreign', record.path)
    if (path === record.movingTo) disk.tidy(posix.dirname(record.path))
    const namedByUser = record.namedByUser || (path !== record.path && path !== record.movingTo)
    records.save({ ...record, path, movingTo: undefined, status: 'live', stamp: '', edited: true, namedByUser })
  }

  /** Where a disk ignores case, a file is still found by its old name after a rename that changes nothing else. */
  function followCase(): string[] {
    if (Date.now() - speltAt < SEARCH_AGAIN_MS) return []
    speltAt = Date.now()
    const live = records.all().filter(({ status }) => status === 'live')
    // Listing every folder is slow, and a few files show whether this is such a disk.
    if (!live.slice(0, CASE_PROBES).some(({ path }) => disk.stat(path.replace(/\.\w+$/, extension => extension.toUpperCase())))) return []
    const spell = disk.speller()
    const renamed = live.filter(({ path }) => spell(path) !== path && disk.stat(path))
    for (const record of renamed) follow(record, spell(record.path))
    return renamed.map(({ group }) => group)
  }

  function run(displaced: ReadonlySet<string> = new Set()): Set<string> | undefined {
    const changed = new Set(followCase())
    const missing: FileRecord[] = []
    const deleted: FileRecord[] = []
    const all = records.all()
    for (const record of all) {
      if (record.status === 'deleted') {
        deleted.push(record)
        continue
      }
      const revision = displaced.has(record.id) ? '' : revisionOf(disk.stat(record.path))
      if (!revision && disk.isOffloaded(record.path)) continue
      if (!revision) missing.push(record)
      else if (revision !== record.revision && revision !== seen.get(record.id)) {
        seen.set(record.id, revision)
        records.save({ ...record, stamp: '' })
        changed.add(record.group)
      }
    }

    const searchAgain = deleted.length > 0 && Date.now() - searchedAt > SEARCH_AGAIN_MS
    if (missing.length > 0 || searchAgain) {
      finder.expire()
      searchedAt = Date.now()
    }
    const lost = new Set(missing)
    for (const record of [...missing, ...deleted]) {
      const path = finder.idAt(record.path) === record.id ? record.path : finder.find(record.id)
      if (path === undefined) continue
      follow(record, path)
      lost.delete(record)
      changed.add(record.group)
    }

    if (isMassLoss([...lost], all.length - deleted.length)) {
      problems.report('vanished', disk.root, lost.size)
      return undefined
    }
    problems.clear('vanished')
    for (const record of lost) {
      problems.clear('unreadable', record.path)
      problems.clear('write', record.path)
      if (displaced.has(record.id)) problems.report('foreign', record.path)
      records.save({ ...record, status: 'deleted' })
      changed.add(record.group)
    }
    return changed
  }

  return { run }
}

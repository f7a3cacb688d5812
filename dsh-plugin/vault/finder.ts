import { groupBy } from '../../shared-format/group.ts'
import { revisionOf } from '../files.ts'
import type { FileRecords } from '../store/file-records.ts'
import type { Disk } from './disk.ts'
import { kindOf } from './file-kinds.ts'

/** What Syncthing, Dropbox, Nextcloud, Obsidian Sync, Nutstore and others add to the losing copy's name. */
const CONFLICT_COPY = /sync-conflict|conflicted copy|[(._-]conflict(ed)?\b[^/]*$|冲突[^/]*(副本|\d)|NSConflict/i

/** Finds Grove's files by the id inside them, wherever in the vault they have been put. */
export interface Finder {
  /** The id in the file at `path`, if it has one. */
  idAt(path: string): string | undefined
  find(id: string): string | undefined
  /** The next `find` looks through the vault again. */
  expire(): void
}

export function createFinder(disk: Disk, records: FileRecords): Finder {
  const ids = new Map<string, { revision: string; id: string | undefined }>()
  let pathsById: Map<string | undefined, string[]> | undefined

  function idAt(path: string): string | undefined {
    const kind = kindOf(path)
    if (!kind) return undefined
    try {
      const revision = revisionOf(disk.stat(path))
      if (!revision) return undefined
      if (ids.get(path)?.revision !== revision) ids.set(path, { revision, id: kind.idOf(disk.read(path)) })
      return ids.get(path)?.id
    } catch {
      // A file that cannot be read cannot be merged with either.
      return undefined
    }
  }

  function survey(): Map<string | undefined, string[]> {
    const untouched = new Map(records.all().map(({ path, revision }) => [path, revision]))
    const strays = disk.walk().filter(path => kindOf(path) && !(untouched.has(path) && untouched.get(path) === revisionOf(disk.stat(path))))
    // The original before "Note 2" and "Note copy".
    return groupBy(strays.sort((a, b) => a.length - b.length), idAt)
  }

  return {
    idAt,
    find(id) {
      pathsById ??= survey()
      // A title can have such words in it, too. A conflict copy has them once more than the file that it is a copy of.
      const isCopy = (path: string): boolean => CONFLICT_COPY.test(path) && !CONFLICT_COPY.test(records.get(id)?.path ?? '')
      return pathsById.get(id)?.find(path => !isCopy(path) && idAt(path) === id)
    },
    expire() {
      pathsById = undefined
    },
  }
}

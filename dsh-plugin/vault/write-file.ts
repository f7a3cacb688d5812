import { UnreadableFile } from '../../shared-format/merge/result.ts'
import { revisionOf } from '../files.ts'
import type { Problems } from '../problems.ts'
import type { FileRecord, FileRecords } from '../store/file-records.ts'
import { kindOf, type Merge } from './file-kinds.ts'
import type { Shelves } from './shelves.ts'

/** Obsidian saves two seconds after an edit. A file that has been still for longer has no save on its way. */
export const QUIET_MS = 2500
export const HELD_MS = 300

/** `lost`: its file is not at its path. A number: the time at which to try again. */
export type Outcome = 'unchanged' | 'written' | 'lost' | 'failed' | number

/**
 * Stores the `next` base before `write` replaces the file. A crash between the two then looks like a stale save, which merges exactly.
 * The other way round, the file would hold text that Grove does not know it wrote.
 */
function withBaseFirst(records: FileRecords, id: string, base: string | undefined, next: string, write: () => string | undefined): string | undefined {
  const stored = records.get(id)
  if (stored) records.save({ ...stored, revision: '' }, next)
  else records.saveBase(id, next)
  let written: string | undefined
  try {
    return (written = write())
  } finally {
    if (stored && written === undefined) records.save(stored, base)
  }
}

/** Brings one file up to date by a three-way merge, and saves `record` if that worked. It never throws for the file's sake. */
export function writeFile({ disk, records }: Shelves, problems: Problems, record: FileRecord, stamp: string, merge: Merge): Outcome {
  const { id, path } = record
  const isNew = records.get(id) === undefined
  try {
    const stats = disk.stat(path)
    if (!stats && !isNew) {
      if (!disk.isOffloaded(path)) return 'lost'
      if (stamp === record.stamp) return 'unchanged'
      throw new Error('iCloud has offloaded it. Choose Download Now in Finder')
    }
    if (stats && isNew) return Date.now()
    const revision = revisionOf(stats)
    const savedByOthers = stats !== undefined && revision !== record.revision
    if (stats && !savedByOthers && stamp === record.stamp) return 'unchanged'
    if (records.isHeld(path)) return Date.now() + HELD_MS
    if (savedByOthers && Math.abs(Date.now() - stats.mtimeMs) < QUIET_MS) return stats.mtimeMs + QUIET_MS

    const text = stats && disk.read(path)
    const base = records.baseOf(id)
    if (savedByOthers && text !== undefined) {
      const found = kindOf(path)?.idOf(text)
      if (found === undefined ? !kindOf(path)?.isOurs(text, base) : found !== id) return 'lost'
    }
    const merged = merge(text, base)
    const edited = record.edited || savedByOthers
    // A file with the user's work in it must survive a power cut; any other can be written again.
    const written = merged.changed ? withBaseFirst(records, id, base, merged.base, () => disk.write(path, merged.text, stats, edited)) : revision
    if (written === undefined) return Date.now() + QUIET_MS
    records.save({ ...record, stamp, edited, revision: written }, merged.changed || merged.base === base ? undefined : merged.base)
    problems.clear('unreadable', path)
    problems.clear('write', path)
    return merged.changed ? 'written' : 'unchanged'
  } catch (error) {
    problems.report(error instanceof UnreadableFile ? 'unreadable' : 'write', path, error)
    return error instanceof UnreadableFile ? 'unchanged' : 'failed'
  }
}

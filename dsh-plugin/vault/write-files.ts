import type { Stats } from 'node:fs'
import { type Merged, UnreadableFile } from '../../shared-format/merge/result.ts'
import { revisionOf } from '../files.ts'
import type { Problems } from '../problems.ts'
import type { FileRecord, RecordChange } from '../store/file-records.ts'
import { kindOf, type Merge } from './file-kinds.ts'
import type { Shelves } from './shelves.ts'

/** Obsidian saves two seconds after an edit. A file that has been still for longer has no save on its way. */
export const QUIET_MS = 2500
export const HELD_MS = 300
/** So many files share their two commits. More would leave a file waiting long between its merge and its write. */
const BATCH = 8

/** `lost`: its file is not at its path. A number: the time at which to try again. */
export type Outcome = 'unchanged' | 'written' | 'lost' | 'failed' | number

/** `record` is saved once the file is up to date. */
export interface FileJob {
  record: FileRecord
  stamp: string
  merge: Merge
}

/** A file that is merged, and not yet written. */
interface Pending {
  /** As it will be, but for the revision of a file that is about to change. */
  record: FileRecord
  stored: FileRecord | undefined
  stats: Stats | undefined
  base: string | undefined
  merged: Merged
}

function mergeFile({ disk, records }: Shelves, { record, stamp, merge }: FileJob): Pending | Outcome {
  const { id, path } = record
  const stored = records.get(id)
  const stats = disk.stat(path)
  if (!stats && stored) {
    if (!disk.isOffloaded(path)) return 'lost'
    if (stamp === record.stamp) return 'unchanged'
    throw new Error('iCloud has offloaded it. Choose Download Now in Finder')
  }
  if (stats && !stored) return Date.now()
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
  return { record: { ...record, stamp, revision, edited: record.edited || savedByOthers }, stored, stats, base, merged: merge(text, base) }
}

function writeBatch(shelves: Shelves, problems: Problems, jobs: readonly FileJob[], outcomes: Map<string, Outcome>): void {
  const { disk, records } = shelves

  function fail({ id, path }: FileRecord, error: unknown): void {
    problems.report(error instanceof UnreadableFile ? 'unreadable' : 'write', path, error)
    outcomes.set(id, error instanceof UnreadableFile ? 'unchanged' : 'failed')
  }

  function merge(job: FileJob): Pending[] {
    try {
      const result = mergeFile(shelves, job)
      if (typeof result === 'object') return [result]
      outcomes.set(job.record.id, result)
    } catch (error) {
      fail(job.record, error)
    }
    return []
  }

  function write({ record, stored, stats, base, merged }: Pending): RecordChange[] {
    const { id, path } = record
    try {
      // A file with the user's work in it must survive a power cut; any other can be written again.
      const revision = merged.changed ? disk.write(path, merged.text, stats, record.edited) : record.revision
      outcomes.set(id, revision === undefined ? Date.now() + QUIET_MS : merged.changed ? 'written' : 'unchanged')
      if (revision !== undefined) {
        problems.clear('unreadable', path)
        problems.clear('write', path)
        return [{ id, record: { ...record, revision }, base: merged.changed || merged.base === base ? undefined : merged.base }]
      }
    } catch (error) {
      fail(record, error)
    }
    return stored ? [{ id, record: stored, base }] : []
  }

  const pending = jobs.flatMap(merge)
  try {
    // The next base is stored before the file is replaced. A crash between the two then looks like a stale save, which merges exactly.
    // The other way round, the file would hold text that Grove does not know it wrote.
    records.saveAll(pending.filter(({ merged }) => merged.changed).map(({ record, stored, merged }) =>
      ({ id: record.id, record: stored && { ...stored, revision: '' }, base: merged.base })))
    records.saveAll(pending.flatMap(write))
  } catch (error) {
    for (const { record } of pending) fail(record, error)
  }
}

/** Brings files up to date by three-way merges, and returns the outcomes by id. It never throws for a file's sake. */
export function writeFiles(shelves: Shelves, problems: Problems, jobs: readonly FileJob[]): Map<string, Outcome> {
  const outcomes = new Map<string, Outcome>()
  for (let from = 0; from < jobs.length; from += BATCH) writeBatch(shelves, problems, jobs.slice(from, from + BATCH), outcomes)
  return outcomes
}

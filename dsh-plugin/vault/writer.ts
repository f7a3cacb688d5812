import { hash } from '../../shared-format/hash.ts'
import type { FileWords } from '../../shared-format/words/files.ts'
import { revisionOf } from '../files.ts'
import type { Problems } from '../problems.ts'
import type { FileRecord } from '../store/file-records.ts'
import { kindOf } from './file-kinds.ts'
import { type FileGroup, type PlannedFile, wantedPath } from './groups.ts'
import { surveyLinks } from './links.ts'
import { nameFiles } from './naming.ts'
import type { Shelves } from './shelves.ts'
import { type FileJob, HELD_MS, type Outcome, writeFiles } from './write-files.ts'

/** How long one look at the vault's links serves, when many files are renamed in a row. */
const SURVEY_SERVES_MS = 1000

export interface Written {
  files: number
  /** The ids of files that are not where they were. */
  lost: Set<string>
  failed?: boolean
  /** When to try again for those that had to wait. */
  retryAt?: number
}

/** Writes groups of files. */
export interface GroupWriter {
  /** Where a file is, or is about to be. */
  pathOf(this: void, id: string): string | undefined
  /** `stamp` stands for whatever besides the group decides what its files say. */
  write(group: FileGroup, stamp: string): Written
  markGone(record: FileRecord, words: FileWords): Written
}

export function createGroupWriter(shelves: Shelves, problems: Problems): GroupWriter {
  const { disk, records } = shelves
  let unwritten = new Map<string, FileRecord>()
  /** By id, where each file that could not be written was to go. Its name may change before it can be. */
  const failedAt = new Map<string, string>()
  let survey: { until: number; since: number; isLinked: ReturnType<typeof surveyLinks> } | undefined

  function linksTo(group: FileGroup): ReturnType<typeof surveyLinks> {
    const since = records.inGroup(group.id).reduce((first, { createdAt }) => Math.min(first, createdAt), Date.now())
    if (!survey || survey.until < Date.now() || survey.since > since) {
      // A second survey straight after the first is for a batch, so it covers files of every age.
      const from = survey && survey.until >= Date.now() ? 0 : since
      survey = { isLinked: surveyLinks(disk, records, from), since: from, until: Date.now() + SURVEY_SERVES_MS }
    }
    return survey.isLinked
  }

  function tally(byId: ReadonlyMap<string, Outcome> = new Map()): Written {
    const outcomes = [...byId]
    const times = outcomes.flatMap(([, outcome]) => (typeof outcome === 'number' ? [outcome] : []))
    return {
      files: outcomes.filter(([, outcome]) => outcome === 'written').length,
      lost: new Set(outcomes.flatMap(([id, outcome]) => (outcome === 'lost' ? [id] : []))),
      failed: outcomes.some(([, outcome]) => outcome === 'failed'),
      retryAt: times.length > 0 ? Math.min(...times) : undefined,
    }
  }

  const recordOf = (id: string): FileRecord | undefined => {
    const record = records.get(id) ?? unwritten.get(id)
    return record?.status === 'deleted' ? undefined : record
  }

  function writePlanned(group: FileGroup, stampOf: (file: PlannedFile) => string, mayMove: boolean): Map<string, Outcome> {
    unwritten = new Map(nameFiles(shelves, group, mayMove, () => linksTo(group)).map(record => [record.id, record]))
    const jobs = group.files.flatMap((file): FileJob[] => {
      const record = recordOf(file.id)
      return record ? [{ record: { ...record, status: 'live' }, stamp: stampOf(file), merge: file.merge }] : []
    })
    for (const { record: { id, path } } of jobs) problems.clear('write', failedAt.get(id) ?? path)
    const outcomes = writeFiles(shelves, problems, jobs)
    for (const { record: { id, path } } of jobs) {
      if (outcomes.get(id) === 'failed') failedAt.set(id, path)
      else failedAt.delete(id)
    }
    unwritten.clear()
    return outcomes
  }

  return {
    pathOf: id => recordOf(id)?.path,

    write(group, stamp) {
      const stampOf = (file: PlannedFile): string => hash(stamp, file.stamp())
      const isCurrent = (file: PlannedFile, record = records.get(file.id)): boolean =>
        record?.status === 'deleted' || (record?.wanted === wantedPath(group, file) && record.group === group.id && record.stamp === stampOf(file))
      if (group.files.every(file => isCurrent(file))) return tally()
      // Nothing is written while a link might point at a path that the user has just moved a file from.
      const moved = records.inGroup(group.id).filter(({ status, path }) => status !== 'deleted' && !disk.stat(path) && !disk.isOffloaded(path))
      if (moved.length > 0) return { files: 0, lost: new Set(moved.map(({ id }) => id)) }

      // Files move only when every save is merged and none is on its way: a late one would land at the old path, and its links are not yet known.
      const live = (): FileRecord[] => group.files.flatMap(({ id }) => records.get(id) ?? []).filter(({ status }) => status === 'live')
      const isHeld = (): boolean => live().some(({ path }) => records.isHeld(path))
      const isAtRest = (): boolean => !isHeld() && live().every(({ path, revision }) => revision === revisionOf(disk.stat(path)))
      const isRenamed = (): boolean => group.files.some(file => recordOf(file.id)?.status === 'live' && recordOf(file.id)?.wanted !== wantedPath(group, file))
      if (isRenamed() && isAtRest()) return tally(writePlanned(group, stampOf, true))
      const written = tally(writePlanned(group, stampOf, false))
      if (!isRenamed()) return written
      return isHeld() ? { ...written, retryAt: Date.now() + HELD_MS } : isAtRest() ? { ...written, retryAt: Date.now() } : written
    },

    markGone(record, words) {
      const base = records.baseOf(record.id)
      const merge = base === undefined ? undefined : kindOf(record.path)?.gone?.(record.id, base, words)
      if (!merge) records.save({ ...record, status: 'gone' })
      return tally(merge && writeFiles(shelves, problems, [{ record: { ...record, status: 'gone' }, stamp: 'gone', merge }]))
    },
  }
}

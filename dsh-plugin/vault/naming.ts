import { posix } from 'node:path'
import { groupBy } from '../../shared-format/group.ts'
import { nameKey } from '../../shared-format/safe-text/file-name.ts'
import type { FileRecord } from '../store/file-records.ts'
import { type FileGroup, type PlannedFile, wantedPath } from './groups.ts'
import type { surveyLinks } from './links.ts'
import type { Shelves } from './shelves.ts'

/** Where most of the group's files are now, so that new ones follow a folder that the user has moved. */
function presentFolder(group: FileGroup, records: readonly FileRecord[]): string | undefined {
  const byFolder = groupBy(records.filter(({ status }) => status !== 'deleted'), ({ path }) => posix.dirname(path))
  const [most] = [...byFolder].sort((a, b) => b[1].length - a[1].length)
  return group.sharesFolder ? undefined : most?.[0]
}

/** Returns a function that gives a file a path in `folder` which nothing else has, on a case-insensitive disk too. */
function claimsIn({ disk, records }: Omit<Shelves, 'finder'>, group: FileGroup, wanted: string): (file: Pick<PlannedFile, 'name' | 'otherName'>, own?: string) => string {
  const folder = disk.speller()(wanted)
  const deleted = records.inGroup(group.id).filter(({ status }) => status === 'deleted').map(({ path }) => path)
  const taken = new Set([...disk.list(folder).map(name => posix.join(folder, name)), ...deleted].map(nameKey))
  /** Where the search for each name has got to, so that many forks of one title do not each start from 2. */
  const tried = new Map<string, number>()
  return ({ name, otherName }, own) => {
    const extension = posix.extname(name)
    const stem = (otherName ?? name).slice(0, -extension.length)
    for (let n = own ? 0 : (tried.get(name) ?? 0); ; n++) {
      const path = posix.join(folder, n === 0 ? name : n === 1 ? (otherName ?? name) : `${stem} ${n}${extension}`)
      if (taken.has(nameKey(path)) && nameKey(path) !== nameKey(own ?? '')) continue
      taken.add(nameKey(path))
      tried.set(name, n)
      return path
    }
  }
}

/** Writes a file beside the group's, over nothing, and keeps no record of it. Returns its path. */
export function addFile(shelves: Shelves, group: FileGroup, name: string, text: string): string {
  shelves.records.reload()
  const path = claimsIn(shelves, group, presentFolder(group, shelves.records.inGroup(group.id)) ?? group.folder)({ name })
  return shelves.disk.create(path, text) ? path : addFile(shelves, group, name, text)
}

/**
 * Settles the path of each file in the group, and returns records for those that are yet to be written.
 * A file follows its title only while the user has not named it and nothing of theirs points at it. Without `mayMove`, that is put off.
 */
export function nameFiles(
  { disk, records, finder }: Shelves, group: FileGroup, mayMove: boolean, isLinked: () => ReturnType<typeof surveyLinks>,
): FileRecord[] {
  const recordOf = (file: PlannedFile, path: string): FileRecord => ({
    id: file.id, path, wanted: wantedPath(group, file), group: group.id, workspace: group.workspace, session: file.session,
    status: 'live', createdAt: Date.now(), namedByUser: false, edited: false, stamp: '', revision: '',
  })

  const unwritten: PlannedFile[] = []
  const outdated: { file: PlannedFile; record: FileRecord }[] = []
  for (const file of group.files) {
    const record = records.get(file.id)
    if (record && record.group !== group.id) records.save({ ...record, group: group.id })
    if (record?.status === 'live' && record.wanted !== wantedPath(group, file)) outdated.push({ file, record: { ...record, group: group.id } })
    if (record) continue
    // Grove's state was lost, or it stopped between writing the file and recording that.
    const found = finder.idAt(wantedPath(group, file)) === file.id ? wantedPath(group, file) : finder.find(file.id)
    if (found) records.save({ ...recordOf(file, found), createdAt: 0, edited: true, namedByUser: found !== wantedPath(group, file) })
    else unwritten.push(file)
  }
  if (unwritten.length === 0 && outdated.length === 0) return []

  const inGroup = records.inGroup(group.id)
  // A file that is no longer kept current, such as a gone conversation's, still links to the others.
  const planned = new Set(group.files.map(({ id }) => id))
  const isFrozen = inGroup.some(({ id, status }) => status !== 'deleted' && !planned.has(id))
  const movable = outdated.filter(({ record }) => mayMove && !isFrozen && !record.namedByUser && disk.stat(record.path) && !isLinked()(record))
  const present = presentFolder(group, inGroup)
  const leaving = movable.filter(({ record }) => posix.dirname(record.path) === present).length
  const staying = present === undefined ? 0 : disk.list(present).filter(name => !name.startsWith('.')).length - leaving
  const folder = present !== undefined && staying > 0 ? present : group.folder

  const claim = claimsIn({ disk, records }, group, folder)

  if (!mayMove && outdated.length > 0) return unwritten.map(file => ({ ...recordOf(file, claim(file)), wanted: '' }))

  for (const entry of outdated) {
    const { file, record } = entry
    const path = movable.includes(entry) ? claim(file, record.path) : record.path
    if (path !== record.path) {
      records.save({ ...record, movingTo: path })
      disk.move(record.path, path)
      disk.tidy(posix.dirname(record.path))
    }
    records.save({ ...record, path, movingTo: undefined, wanted: wantedPath(group, file) })
  }
  return unwritten.map(file => recordOf(file, claim(file)))
}

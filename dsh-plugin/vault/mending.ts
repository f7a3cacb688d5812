import { join, posix } from 'node:path'
import { copyFile, removeFile } from '../files.ts'
import type { Grove } from '../grove.ts'
import type { FileRecord } from '../store/file-records.ts'
import { select } from './selection.ts'
import type { Shelves } from './shelves.ts'

// What the user can ask for when Grove will not decide by itself. None of it needs the lease: the process that holds it is told.

export function missingFiles({ disk, records, finder }: Shelves): FileRecord[] {
  records.reload()
  finder.expire()
  return records.all().filter(({ id, path, status }) => (status === 'deleted' || !disk.stat(path)) && !disk.isOffloaded(path) && finder.find(id) === undefined)
}

/** Has the deleted files that are chosen written again. Returns their paths. */
export function restoreDeleted(shelves: Shelves, isChosen: (record: FileRecord) => boolean): string[] {
  const chosen = missingFiles(shelves).filter(isChosen)
  shelves.records.announce(() => chosen.forEach(record => shelves.records.forget(record)))
  return chosen.map(({ path }) => path)
}

/** Takes the files that vanished as deleted on purpose, which ends a pause. Returns their paths. */
export function acceptDeleted(shelves: Shelves): string[] {
  const vanished = missingFiles(shelves).filter(({ status }) => status !== 'deleted')
  shelves.records.announce(() => vanished.forEach(record => shelves.records.save({ ...record, status: 'deleted' })))
  return vanished.map(({ path }) => path)
}

/** Moves the files of excluded conversations out of the vault, edits and all, to the same paths in Grove's trash. */
export function removeExcluded({ disk, records }: Shelves, grove: Grove): { paths: string[]; trash: string } {
  records.reload()
  const selection = select(grove.forest, grove.configuration().settings)
  // One that is offloaded cannot be copied, so it stays on record and goes on being reported.
  const chosen = records.all().filter(record => selection.excludes(record) && !disk.isOffloaded(record.path))
  const trash = join(grove.home.grove, 'trash', `vault-${Date.now()}`)
  const present = chosen.filter(({ path }) => disk.stat(path))
  for (const { path } of present) copyFile(join(disk.root, path), join(trash, path))
  records.announce(() => chosen.forEach(record => records.forget(record)))
  for (const { path } of present) {
    removeFile(join(disk.root, path))
    disk.tidy(posix.dirname(path))
  }
  return { paths: present.map(({ path }) => path), trash }
}

import { cpSync, rmSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { FileRecord } from '../store/file-records.ts'
import type { Shelves } from './shelves.ts'

// What the user can ask for when Grove will not decide by itself. None of it needs the lease: the process that holds it is told.

export function missingFiles({ disk, records, finder }: Shelves): FileRecord[] {
  records.refresh()
  finder.expire()
  return records.all().filter(({ id, path, status }) => (status === 'deleted' || !disk.stat(path)) && finder.find(id) === undefined)
}

/** Has the deleted files whose path holds `filter` written again. Returns their paths. */
export function restoreDeleted(shelves: Shelves, filter = ''): string[] {
  const chosen = missingFiles(shelves).filter(({ path }) => path.toLowerCase().includes(filter.toLowerCase()))
  shelves.records.announce(() => chosen.forEach(record => shelves.records.forget(record)))
  return chosen.map(({ path }) => path)
}

/** Takes the files that vanished as deleted on purpose, which ends a pause. Returns their paths. */
export function acceptDeleted(shelves: Shelves): string[] {
  const vanished = missingFiles(shelves).filter(({ status }) => status !== 'deleted')
  shelves.records.announce(() => vanished.forEach(record => shelves.records.save({ ...record, status: 'deleted' })))
  return vanished.map(({ path }) => path)
}

/** Moves files out of the vault, edits and all, to the same paths under `trash`. Returns their paths. */
export function moveOut({ disk, records }: Shelves, chosen: readonly FileRecord[], trash: string): string[] {
  const present = chosen.filter(({ path }) => disk.stat(path))
  for (const { path } of present) cpSync(join(disk.root, path), join(trash, path), { dereference: true })
  records.announce(() => chosen.forEach(record => records.forget(record)))
  for (const { path } of present) {
    rmSync(join(disk.root, path))
    disk.tidy(posix.dirname(path))
  }
  return present.map(({ path }) => path)
}

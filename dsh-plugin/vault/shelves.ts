import type { Home } from '../home.ts'
import { type FileRecords, fileRecords } from '../store/file-records.ts'
import type { State } from '../store/state.ts'
import { type Disk, openDisk } from './disk.ts'
import { createFinder, type Finder } from './finder.ts'
import { writerOf } from './identity.ts'

/** A vault's files, and what Grove knows of them. */
export interface Shelves {
  disk: Disk
  records: FileRecords
  finder: Finder
}

export function openShelves(root: string, home: Home, state: State): Shelves {
  const disk = openDisk(root, writerOf(home, state).id.slice(0, 8))
  const records = fileRecords(state, root)
  return { disk, records, finder: createFinder(disk, records) }
}

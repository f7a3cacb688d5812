import { basename, join, relative, resolve } from 'node:path'
import type { Home } from '../home.ts'
import { annotationStore } from './annotations.ts'
import type { Database } from './database.ts'
import { logsIn, moveLogs } from './move-logs.ts'

/** A session that the user deleted. Its log is in `folder`, where DSH keeps it, until it is moved to `trash`. */
export interface Deletion {
  session: string
  /** The session at the top of the subtree that it was deleted with. */
  top: string
  title: string
  folder: string
  trash: string
}

/** Outside `sessions/`, where a stray folder stops DSH from booting. */
export const trashFolder = (home: Home): string => join(home.grove, 'trash')

export const isWaiting = ({ folder }: Deletion): boolean => logsIn(folder).length > 0

export function listDeletions(db: Database, home: Home): Deletion[] {
  return db.all<Omit<Deletion, 'trash'>>('SELECT * FROM deletions ORDER BY rowid')
    .map(row => ({ ...row, folder: resolve(home.root, row.folder), trash: join(trashFolder(home), basename(row.folder)) }))
}

/** Hides the sessions, and lists them for the trash. */
export function recordDeletions(db: Database, home: Home, deletions: readonly Omit<Deletion, 'trash'>[]): void {
  db.transaction(() => {
    for (const { session, top, title, folder } of deletions) {
      // Relative, so that a copy of the home never reaches into the original.
      db.run('REPLACE INTO deletions VALUES (?, ?, ?, ?)', session, top, title, relative(home.root, folder))
      annotationStore(db).change(session, stored => ({ ...stored, hidden: true }))
    }
  })
}

export function undelete(db: Database, { session, folder, trash }: Deletion): void {
  moveLogs(trash, folder)
  db.transaction(() => {
    db.run('DELETE FROM deletions WHERE session = ?', session)
    annotationStore(db).change(session, stored => ({ ...stored, hidden: undefined }))
  })
}

import { nameKey } from '../../shared-format/safe-text/file-name.ts'
import type { Database } from './database.ts'

/** How long a hold lasts unless it is renewed, so that it lapses when Obsidian goes away. */
export const HOLD_MS = 10_000

// Holds are stored because the DSH that Obsidian talks to may not be the one that writes the vault.

/** Replaces all of `client`'s holds. */
export function holdFiles(db: Database, client: string, paths: readonly string[]): void {
  db.transaction(() => {
    db.run('DELETE FROM holds WHERE client = ? OR until < ?', client, Date.now())
    for (const path of paths) db.run('REPLACE INTO holds VALUES (?, ?, ?)', nameKey(path), client, Date.now() + HOLD_MS)
  })
}

export const isHeld = (db: Database, path: string): boolean =>
  db.get('SELECT 1 FROM holds WHERE path = ? AND until > ?', nameKey(path), Date.now()) !== undefined

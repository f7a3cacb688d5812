import { join } from 'node:path'
import { backUp, replaceWithBackup } from './backups.ts'
import { type Database, isCorrupt, openDatabase } from './database.ts'
import { MIGRATIONS } from './schema/index.ts'

/** `state.db`: what cannot be rebuilt from the logs. Each table has its own module, which takes `db`. */
export interface State {
  db: Database
  file: string
  /** Where a damaged `state.db` was put, if this start found one. */
  setAside?: string
  recall(name: string): string | undefined
  remember(name: string, value: string): void
  /** The remembered value; the first time, what `decide` gives. */
  settle(name: string, decide: () => string): string
}

function openMigrated(file: string): Database {
  const db = openDatabase(file)
  try {
    const found = db.version()
    if (found > MIGRATIONS.length) throw new Error('a newer Grove wrote it, so this one leaves it alone. Update Grove')
    if (found > 0 && found < MIGRATIONS.length) backUp(db, file, `before-v${MIGRATIONS.length}`)
    if (found < MIGRATIONS.length) {
      // Another process may have migrated since the version was read.
      db.transaction(() => db.exec(`${MIGRATIONS.slice(db.version()).join('\n')} PRAGMA user_version = ${MIGRATIONS.length}`))
    }
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

export function openState(folder: string): State {
  const file = join(folder, 'state.db')
  let db: Database
  let setAside: string | undefined
  try {
    db = openMigrated(file)
  } catch (error) {
    if (!isCorrupt(error)) throw new Error(`${file}: ${(error as Error).message}`, { cause: error })
    setAside = replaceWithBackup(file)
    db = openMigrated(file)
  }

  const recall: State['recall'] = name => db.get<{ value: string }>('SELECT value FROM facts WHERE name = ?', name)?.value
  const remember: State['remember'] = (name, value) => {
    if (recall(name) !== value) db.run('REPLACE INTO facts VALUES (?, ?)', name, value)
  }
  const settle: State['settle'] = (name, decide) => {
    const value = recall(name) ?? decide()
    remember(name, value)
    return value
  }
  return { db, file, setAside, recall, remember, settle }
}

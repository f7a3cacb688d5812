import { join } from 'node:path'
import { backUp, latelySetAside, replaceDamaged } from './backups.ts'
import { type GuardedDatabase, openGuarded } from './damage.ts'
import { type Database, openDatabase } from './database.ts'
import { exclusively } from './lease.ts'
import { MIGRATIONS } from './schema/index.ts'

/** `state.db`: what cannot be rebuilt from the logs. Each table has its own module, which takes `db`. */
export interface State {
  db: GuardedDatabase
  file: string
  /** Where a damaged `state.db` was put, if that was within the last day. */
  setAside?: string
  recall(name: string): string | undefined
  remember(name: string, value: string): void
  /** The remembered value; the first time, what `decide` gives. */
  settle(name: string, decide: () => string): string
  /** Makes today's backup, unless there is one. */
  backUp(): void
}

function openMigrated(file: string): Database {
  const db = openDatabase(file)
  try {
    const found = db.version()
    if (found > MIGRATIONS.length) throw new Error('a newer Grove wrote it, so this one leaves it alone. Update Grove')
    if (found > 0 && found < MIGRATIONS.length) backUp(db, file, `before-v${MIGRATIONS.length}`)
    if (found < MIGRATIONS.length) db.transaction(() => db.exec(`${MIGRATIONS.slice(found).join('\n')} PRAGMA user_version = ${MIGRATIONS.length}`))
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

export function openState(folder: string): State {
  const file = join(folder, 'state.db')
  let db: GuardedDatabase
  try {
    db = openGuarded({ file, open: () => openMigrated(file), mend: () => replaceDamaged(file, openMigrated) })
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`, { cause: error })
  }

  const recall: State['recall'] = name => db.get<{ value: string }>('SELECT value FROM facts WHERE name = ?', name)?.value
  const remember: State['remember'] = (name, value) => {
    if (recall(name) !== value) db.run('REPLACE INTO facts VALUES (?, ?)', name, value)
  }
  // Of two processes that decide at once, the first wins.
  const settle: State['settle'] = (name, decide) => recall(name) ?? db.transaction(() => {
    const value = recall(name) ?? decide()
    remember(name, value)
    return value
  })
  return { db, file, setAside: latelySetAside(file), recall, remember, settle, backUp: () => exclusively(folder, () => backUp(db, file, 'daily')) }
}

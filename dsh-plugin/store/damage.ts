import { existsSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { removeFile, statIfThere, whenFree } from '../files.ts'
import { type Database, isCorrupt } from './database.ts'
import { exclusively } from './lease.ts'

// Damage shows at any query, in any process. Whoever meets it leaves a mark, everyone lets go of the file, and the next to open it mends it.

const LETTING_GO_MS = 15_000

/** The database must be closed and opened again. */
export class StoreLost extends Error {}

export interface GuardedDatabase extends Database {
  /** Throws `StoreLost` if damage has been met, even where that error was caught, or if the file is no longer the one that is open. */
  check(): void
  /** For damage that SQLite cannot see. Returns the error to throw. */
  condemn(cause: unknown): StoreLost
}

interface Store {
  file: string
  /** Nothing is lost by going on with a file that has been deleted. */
  rebuildable?: boolean
  open(): Database
  mend(): void
}

const markOf = (file: string): string => `${file}.needs-repair`

function openMended(store: Store): Database {
  try {
    if (!existsSync(markOf(store.file))) return store.open()
  } catch (error) {
    if (!isCorrupt(error)) throw error
  }
  // Windows keeps the file in place until every other process has seen the mark and closed it.
  writeFileSync(markOf(store.file), '')
  whenFree(() => store.mend(), LETTING_GO_MS)
  removeFile(markOf(store.file))
  return store.open()
}

export function openGuarded(store: Store): GuardedDatabase {
  const { file, rebuildable } = store
  const inode = (): number | undefined => statIfThere(file)?.ino
  const [db, opened] = exclusively(dirname(file), () => [openMended(store), inode()] as const)
  let lost: StoreLost | undefined

  function condemn(cause: unknown): StoreLost {
    if (!lost && inode() === opened) writeFileSync(markOf(file), '')
    return (lost ??= new StoreLost(`${file} is damaged, and is repaired when Grove next starts`, { cause }))
  }

  function check(): void {
    if (existsSync(markOf(file)) || (!rebuildable && inode() !== opened)) lost ??= new StoreLost(`${file} is being replaced, so Grove has to start again`)
    if (lost) throw lost
  }

  function watched<Result>(query: () => Result): Result {
    try {
      return query()
    } catch (error) {
      throw isCorrupt(error) ? condemn(error) : error
    }
  }

  /** A write to a file that has been set aside would be reported as done, and be lost. */
  function write<Result>(change: () => Result): Result {
    if (!db.inTransaction()) check()
    return watched(change)
  }

  return {
    ...db,
    check,
    condemn,
    all: (sql, ...values) => watched(() => db.all(sql, ...values)),
    get: (sql, ...values) => watched(() => db.get(sql, ...values)),
    run: (sql, ...values) => write(() => db.run(sql, ...values)),
    exec: script => write(() => db.exec(script)),
    transaction: work => write(() => db.transaction(work)),
  }
}

/** Opens again if `open` is what met the damage: once for each of the two databases. */
export function despiteDamage<Result>(open: () => Result, retries = 2): Result {
  try {
    return open()
  } catch (error) {
    if (retries === 0 || !(error instanceof StoreLost)) throw error
    return despiteDamage(open, retries - 1)
  }
}

import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { removeFile } from '../files.ts'

/** A SQLite file that several processes may have open at once. */
export interface Database {
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[]
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined
  run(sql: string, ...values: SQLInputValue[]): void
  exec(script: string): void
  /** All of `work`'s writes or none. Inside another transaction it is part of that one. */
  transaction<Result>(work: () => Result): Result
  inTransaction(): boolean
  version(): number
  close(): void
}

/** Loaded on first use, so that commands without state run on a Node that lacks it. */
export function connect(path: string): DatabaseSync {
  const sqlite = process.getBuiltinModule('node:sqlite') as { DatabaseSync: typeof DatabaseSync } | undefined
  if (!sqlite) throw new Error(`this needs Node 22.19 or newer, as DSH does, and is running on ${process.version}`)
  return new sqlite.DatabaseSync(path)
}

const sqliteCode = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff

export const isBusy = (error: unknown): boolean => sqliteCode(error) === 5
export const isCorrupt = (error: unknown): boolean => [11, 26].includes(sqliteCode(error))

export function removeDatabase(path: string): void {
  for (const part of ['-wal', '-shm', '-journal', '']) removeFile(path + part)
}

/** A `rebuildable` one does not wait for the disk: a power cut may damage it, and nothing else can. */
export function openDatabase(path: string, rebuildable = false): Database {
  const db = connect(path)
  try {
    db.exec(`PRAGMA busy_timeout = 10000; PRAGMA synchronous = ${rebuildable ? 'OFF' : 'NORMAL'};
      PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 4000`)
  } catch (error) {
    db.close()
    throw error
  }
  const statements = new Map<string, StatementSync>()

  function prepared(sql: string): StatementSync {
    const statement = statements.get(sql) ?? db.prepare(sql)
    statements.set(sql, statement)
    return statement
  }

  return {
    all: <Row>(sql: string, ...values: SQLInputValue[]) => prepared(sql).all(...values) as Row[],
    get: <Row>(sql: string, ...values: SQLInputValue[]) => prepared(sql).get(...values) as Row | undefined,
    run: (sql, ...values) => void prepared(sql).run(...values),
    exec: script => db.exec(script),
    transaction(work) {
      if (db.isTransaction) return work()
      db.exec('BEGIN IMMEDIATE')
      try {
        const result = work()
        db.exec('COMMIT')
        return result
      } finally {
        if (db.isTransaction) db.exec('ROLLBACK')
      }
    },
    inTransaction: () => db.isTransaction,
    version: () => Number(prepared('PRAGMA user_version').get()?.user_version),
    close: () => db.close(),
  }
}

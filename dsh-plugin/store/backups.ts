import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { moveFile, removeFile } from '../files.ts'
import { type Database, isCorrupt, removeDatabase } from './database.ts'

// Whoever makes or restores a backup holds the lock on the databases.

const DAILY_KEPT = 5
const DAMAGE_SHOWN_MS = 24 * 3600_000

const folderOf = (file: string): string => join(dirname(file), 'backups')
const today = (): string => new Date().toISOString().slice(0, 10)

/** Oldest first. */
function backupsOf(file: string): string[] {
  const folder = folderOf(file)
  return existsSync(folder) ? readdirSync(folder).filter(name => name.endsWith('.db')).sort().map(name => join(folder, name)) : []
}

/** Makes today's backup for `reason`, unless there is one. */
export function backUp(db: Database, file: string, reason: 'daily' | `before-v${number}`): void {
  const backup = join(folderOf(file), `state-${today()}-${reason}.db`)
  if (existsSync(backup)) return
  mkdirSync(folderOf(file), { recursive: true })
  const partial = join(folderOf(file), 'partial')
  removeDatabase(partial)
  try {
    db.run('VACUUM INTO ?', partial)
    moveFile(partial, backup)
  } finally {
    removeDatabase(partial)
  }
  for (const old of backupsOf(file).filter(name => name.endsWith('-daily.db')).slice(0, -DAILY_KEPT)) removeFile(old)
}

function unlessCorrupt<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch (error) {
    if (isCorrupt(error)) return undefined
    throw error
  }
}

/** Makes `copy` from the newest backup that is sound, or else empty. */
function openBackup(file: string, copy: string, open: (file: string) => Database): Database {
  for (const backup of backupsOf(file).reverse()) {
    removeDatabase(copy)
    copyFileSync(backup, copy)
    const db = unlessCorrupt(() => open(copy))
    if (unlessCorrupt(() => db?.get<{ quick_check: string }>('PRAGMA quick_check(1)'))?.quick_check === 'ok') return db as Database
    db?.close()
  }
  removeDatabase(copy)
  return open(copy)
}

/** A backup is up to a day old, and damage seldom touches more than one table. Each that can be read whole is taken as it is. */
function salvage(db: Database, damaged: string): void {
  // The counters come last, so that none falls behind a table that refers to it.
  const tables = db.all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence'")
  unlessCorrupt(() => {
    db.run('ATTACH ? AS damaged', damaged)
    if (db.get<{ user_version: number }>('PRAGMA damaged.user_version')?.user_version !== db.version()) return
    // The condition keeps SQLite from copying pages and indexes unread.
    const copy = (name: string): void => db.exec(`DELETE FROM main.${name}; INSERT OR IGNORE INTO main.${name} SELECT * FROM damaged.${name} NOT INDEXED WHERE 1`)
    for (const { name } of tables) unlessCorrupt(() => db.transaction(() => copy(name)))
  })
}

/** Sets a damaged database aside, whole, and puts in its place what can be had from it and from the backups. `open` migrates. */
export function replaceDamaged(file: string, open: (file: string) => Database): void {
  const restored = `${file}.restored`
  // Without the file, an earlier try was killed just before its last step.
  if (existsSync(file) || !existsSync(restored)) {
    const db = openBackup(file, restored, open)
    try {
      salvage(db, file)
    } finally {
      db.close()
    }
    const aside = `${file}.damaged-${Date.now()}`
    for (const part of ['-wal', '-shm', '']) if (existsSync(file + part)) moveFile(file + part, aside + part)
  }
  moveFile(restored, file)
}

/** Where a damaged database was put, if that was lately. */
export function latelySetAside(file: string): string | undefined {
  const isRecent = (name: string): boolean => Date.now() - Number(name.replace(`${basename(file)}.damaged-`, '')) < DAMAGE_SHOWN_MS
  const name = readdirSync(dirname(file)).filter(isRecent).sort().at(-1)
  return name && join(dirname(file), name)
}

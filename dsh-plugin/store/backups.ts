import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Database } from './database.ts'

const DAILY_KEPT = 5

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
  const partial = `${backup}.${process.pid}`
  try {
    db.run('VACUUM INTO ?', partial)
    renameSync(partial, backup)
  } finally {
    rmSync(partial, { force: true })
  }
  for (const old of backupsOf(file).filter(name => name.endsWith('-daily.db')).slice(0, -DAILY_KEPT)) rmSync(old, { force: true })
}

/** Sets a damaged database aside, whole, and puts the newest backup in its place. Returns where it went. */
export function replaceWithBackup(file: string): string {
  const aside = `${file}.damaged-${Date.now()}`
  for (const part of ['', '-wal', '-shm']) if (existsSync(file + part)) renameSync(file + part, aside + part)
  const newest = backupsOf(file).at(-1)
  if (newest) copyFileSync(newest, file)
  return aside
}

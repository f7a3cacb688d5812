import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { hash } from '../../shared-format/hash.ts'
import { removeFile } from '../files.ts'
import { connect, isBusy } from './database.ts'

// An open SQLite transaction is a lock on every system, and one that the system frees the moment its holder dies.

const PATIENCE_MS = 60_000

/** With no journal on disk, it can be taken when the disk is full. */
const lock = (db: DatabaseSync): void => db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')

/** Only one process at a time creates, migrates, backs up or replaces the databases in `folder`. */
export function exclusively<Result>(folder: string, work: () => Result): Result {
  const db = connect(join(folder, 'stores.lock'))
  try {
    db.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`)
    lock(db)
    return work()
  } finally {
    db.close()
  }
}

/** The sole right to write one vault from one DSH home. */
export interface Lease {
  /** True if this process holds it, now or already. */
  take(): boolean
  release(): void
}

/** `clearUp` is called on taking over from a holder that was killed. */
export function createLease(folder: string, vault: string, clearUp: () => void): Lease {
  const file = join(folder, `vault-${hash(vault)}.lock`)
  const inUse = `${file}.in-use`
  const db = connect(file)
  return {
    take() {
      if (db.isTransaction) return true
      try {
        lock(db)
      } catch (error) {
        if (isBusy(error)) return false
        throw error
      }
      if (existsSync(inUse)) clearUp()
      else writeFileSync(inUse, '')
      return true
    },
    release() {
      if (db.isTransaction) removeFile(inUse)
      db.close()
    },
  }
}

import { join } from 'node:path'
import { hash } from '../../shared-format/hash.ts'
import { connect, isBusy } from './database.ts'

/** The sole right to write one vault from one DSH home. */
export interface Lease {
  /** True if this process holds it, now or already. */
  take(): boolean
  release(): void
}

/** An open SQLite transaction is a lock on every system, and one that the system frees the moment its holder dies. */
export function createLease(folder: string, vault: string): Lease {
  const db = connect(join(folder, `vault-${hash(vault)}.lock`))
  return {
    take() {
      try {
        if (!db.isTransaction) db.exec('BEGIN EXCLUSIVE')
        return true
      } catch (error) {
        if (isBusy(error)) return false
        throw error
      }
    },
    release: () => db.close(),
  }
}

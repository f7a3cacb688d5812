import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { moveFile } from '../files.ts'

/** DSH 0.2's write lease is a lock on this very file, so it stays where it is. */
const LEASE = 'session.lock'

export const logsIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).filter(name => name !== LEASE).sort() : [])

/** Moves one session's files from one folder to another, and overwrites none. */
export function moveLogs(from: string, to: string): void {
  const names = logsIn(from)
  if (names.length === 0) return
  const taken = names.find(name => existsSync(join(to, name)))
  if (taken) throw new Error(`${join(to, taken)} already exists`)
  mkdirSync(to, { recursive: true, mode: 0o700 })
  for (const name of names) moveFile(join(from, name), join(to, name))
  if (readdirSync(from).length === 0) rmdirSync(from)
}

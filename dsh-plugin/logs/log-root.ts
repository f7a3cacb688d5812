import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readText, realPath, removeFile } from '../files.ts'
import type { Home } from '../home.ts'

// DSH can be set up to keep its logs elsewhere, or not as files. A command that looked in the usual place would take them all as gone.

const noteIn = (home: Home): string => join(home.grove, 'log-root')

/** DSH's SQLite backend has been used on this folder. */
export const hasDatabase = (root: string): boolean => existsSync(join(root, '.segments', 'sessions.sqlite'))

/** Leaves word of where the running DSH keeps its JSONL logs; nowhere, with another backend. */
export function noteLogRoot(home: Home, root: string | undefined): void {
  if (root !== undefined && realPath(root) === realPath(home.sessions)) removeFile(noteIn(home))
  else writeFileSync(noteIn(home), root ?? '')
}

/** The folder of the home's JSONL logs. Nothing with another backend: any files that it left there are stale. */
export function logRootOf(home: Home): string | undefined {
  const root = existsSync(noteIn(home)) ? readText(noteIn(home)) : home.sessions
  return root && !hasDatabase(root) ? root : undefined
}

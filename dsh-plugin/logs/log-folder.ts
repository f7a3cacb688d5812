import { readdirSync } from 'node:fs'
import { sep } from 'node:path'
import { isAbsence, revisionOf, statIfThere } from '../files.ts'

const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/

export interface LogFile {
  /** The session's folder, which outlives a change of format. */
  folder: string
  path: string
  format: number
  /** Equal while the file is unchanged. */
  revision: string
  modifiedAt: number
}

/** A folder that has just gone, or a stray file where one should be, holds nothing. Any other failure is the caller's to report. */
function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch (error) {
    if (isAbsence(error)) return []
    throw error
  }
}

/** The session's log. DSH leaves older formats beside the one in use, and the highest wins. */
export function logIn(folder: string): LogFile | undefined {
  const [newest] = entriesOf(folder)
    .flatMap(name => (LOG_NAME.test(name) ? [{ path: folder + sep + name, format: Number(LOG_NAME.exec(name)?.[1] ?? 0) }] : []))
    .sort((a, b) => b.format - a.format)
  const stats = newest && statIfThere(newest.path)
  return stats && { folder, ...newest, revision: revisionOf(stats), modifiedAt: stats.mtimeMs }
}

/** The folder of each session under DSH's `sessions/`. */
export function sessionFolders(root: string, onError: (folder: string, error: unknown) => void): string[] {
  const inside = (folder: string): string[] => {
    try {
      return entriesOf(folder).filter(name => !name.startsWith('.')).map(name => folder + sep + name)
    } catch (error) {
      onError(folder, error)
      return []
    }
  }
  return inside(root).flatMap(inside)
}

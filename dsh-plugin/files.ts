import { readFileSync, realpathSync, type Stats, statSync } from 'node:fs'
import { resolve } from 'node:path'

const utf8 = new TextDecoder('utf-8', { fatal: true })

/** Drops a byte order mark, and throws on bytes that are not UTF-8. */
export const readText = (path: string): string => utf8.decode(readFileSync(path))

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code

export const isAbsence = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'

export function statIfThere(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (isAbsence(error)) return undefined
    throw error
  }
}

/** One spelling for a folder, however it was reached, so that all processes agree on it. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return resolve(path)
  }
}

/** Equal while a file is unchanged. */
export const revisionOf = (stats: Stats | undefined): string => (stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '')

/** Returns a function that says whether any of the files has changed since it was last called. The first call says yes. */
export function changeDetector(...paths: string[]): () => boolean {
  let seen: string | undefined
  return () => {
    const before = seen
    seen = paths.map(path => revisionOf(statIfThere(path))).join()
    return seen !== before
  }
}

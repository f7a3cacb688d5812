import { copyFileSync, mkdirSync, readFileSync, realpathSync, renameSync, type Stats, statSync, unlinkSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'

const IN_USE = ['EPERM', 'EBUSY', 'EACCES']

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

/** Windows refuses to replace, move or delete a file that is open, as it is for a moment whenever an indexer or a scanner reads it. */
export function whenFree<Result>(change: () => Result, patienceMs = 300): Result {
  for (let waited = 0, pause = 10; ; waited += pause, pause = Math.min(pause * 2, 1000)) {
    try {
      return change()
    } catch (error) {
      if (waited >= patienceMs || !IN_USE.includes(codeOf(error) ?? '')) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause)
    }
  }
}

export const moveFile = (from: string, to: string): void => whenFree(() => renameSync(from, to))

// On Windows, `rmSync` and `cpSync` crash or do nothing on a path that is not ASCII, in many releases (nodejs/node#61067, #61878).

export function removeFile(path: string): void {
  try {
    whenFree(() => unlinkSync(path))
  } catch (error) {
    if (!isAbsence(error)) throw error
  }
}

export function copyFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  whenFree(() => copyFileSync(from, to))
}

/** A reader sees the old text or the new, never a part. */
export function replaceFile(path: string, text: string, mode?: number): void {
  const temporary = `${path}.${process.pid}.tmp`
  try {
    writeFileSync(temporary, text, { mode })
    moveFile(temporary, path)
  } finally {
    removeFile(temporary)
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

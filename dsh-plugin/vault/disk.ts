import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmdirSync, rmSync, type Stats, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { UnreadableFile } from '../../shared-format/merge/result.ts'
import { codeOf, isAbsence, readText, revisionOf, statIfThere } from '../files.ts'

const MAX_FILE_BYTES = 128 * 2 ** 20

/** The only way to a vault's files. Paths are from its root, with forward slashes. */
export interface Disk {
  root: string
  isThere(): boolean
  stat(path: string): Stats | undefined
  /** Throws `UnreadableFile` for a file that is not UTF-8 text of a sane size. */
  read(path: string): string
  list(folder: string): string[]
  /** Every file that Obsidian would show. */
  walk(): string[]
  /** Replaces the file in one step and returns its new revision, unless it is no longer as `seen`. */
  write(path: string, text: string, seen: Stats | undefined, durable: boolean): string | undefined
  move(from: string, to: string): void
  /** Removes the folder and its parents, as far as they are empty. */
  tidy(folder: string): void
}

/** `writer` keeps the temporary files of two machines apart in a synced folder. */
export function openDisk(root: string, writer: string): Disk {
  const full = (path: string): string => join(root, path)
  const stat: Disk['stat'] = path => statIfThere(full(path))

  // One level at a time, so that a vault whose disk was just unplugged is never made anew.
  function makeFolder(folder: string): void {
    if (folder === '.' || existsSync(full(folder))) return
    makeFolder(posix.dirname(folder))
    mkdirSync(full(folder))
  }

  function walk(folder: string, found: string[]): string[] {
    try {
      for (const entry of readdirSync(full(folder), { withFileTypes: true })) {
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
        if (entry.isDirectory()) walk(`${folder}${entry.name}/`, found)
        else found.push(folder + entry.name)
      }
    } catch {
      // A folder that Grove may not read holds none of its files.
    }
    return found
  }

  return {
    root,
    stat,
    isThere: () => existsSync(`${root}/.`),
    walk: () => walk('', []),

    read(path) {
      if ((stat(path)?.size ?? 0) > MAX_FILE_BYTES) throw new UnreadableFile('it is larger than the limit of 128 MiB')
      try {
        return readText(full(path))
      } catch (error) {
        throw codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? new UnreadableFile('it is not UTF-8 text') : error
      }
    },

    list(folder) {
      try {
        return readdirSync(full(folder))
      } catch (error) {
        if (isAbsence(error)) return []
        throw error
      }
    },

    write(path, text, seen, durable) {
      if (seen && (seen.mode & 0o200) === 0) throw new Error('it is read-only')
      makeFolder(posix.dirname(path))
      const target = seen ? realpathSync.native(full(path)) : full(path)
      // Obsidian and its sync skip dot files. One name for all means that a crash leaves at most one, and the next write takes it.
      const temporary = join(dirname(target), `.grove-${writer}.tmp`)
      try {
        writeFileSync(temporary, text, { mode: seen?.mode, flush: durable })
        const written = revisionOf(statIfThere(temporary))
        if (revisionOf(stat(path)) === revisionOf(seen)) {
          renameSync(temporary, target)
          return written
        }
      } catch (error) {
        rmSync(temporary, { force: true })
        throw error
      }
      rmSync(temporary)
      return undefined
    },

    move(from, to) {
      makeFolder(posix.dirname(to))
      renameSync(full(from), full(to))
    },

    tidy(folder) {
      try {
        for (let path = folder; path !== '.'; path = posix.dirname(path)) rmdirSync(full(path))
      } catch {
        // The first folder that holds something ends it.
      }
    },
  }
}

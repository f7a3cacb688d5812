import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, type Stats, writeFileSync } from 'node:fs'
import { dirname, join, posix, sep } from 'node:path'
import { UnreadableFile } from '../../shared-format/merge/result.ts'
import { nameKey } from '../../shared-format/safe-text/file-name.ts'
import { codeOf, isAbsence, moveFile, readText, realPath, removeFile, revisionOf, statIfThere, whenFree } from '../files.ts'

const MAX_FILE_BYTES = 128 * 2 ** 20

const isShown = (name: string): boolean => !name.startsWith('.') && name !== 'node_modules'

/** The only way to a vault's files. Paths are from its root, with forward slashes. */
export interface Disk {
  root: string
  isThere(): boolean
  stat(path: string): Stats | undefined
  /** Throws `UnreadableFile` for a file that is not UTF-8 text of a sane size. */
  read(path: string): string
  /** With the files that are offloaded. */
  list(folder: string): string[]
  /** iCloud has taken the file off this disk, and left a placeholder under another name. */
  isOffloaded(path: string): boolean
  /** Returns a function that gives a path in the case that it has on a disk which ignores case. It lists each folder once. */
  speller(): (path: string) => string
  /** Every file that Obsidian would show. */
  walk(): string[]
  /** Replaces the file in one step and returns its new revision, unless it is no longer as `seen`. Only for the holder of the lease. */
  write(path: string, text: string, seen: Stats | undefined, durable: boolean): string | undefined
  /** For any process: makes a new file in one step. False if the path is taken. */
  create(path: string, text: string): boolean
  move(from: string, to: string): void
  /** Removes the folder and its parents, as far as they are empty. */
  tidy(folder: string): void
  /** Removes the temporary file of a `write` that was killed. It holds a conversation, and keeps its folder from being tidied. */
  sweep(): void
}

/** `writer` keeps the temporary files of two machines apart in a synced folder. */
export function openDisk(root: string, writer: string): Disk {
  const full = (path: string): string => join(root, path)
  // Obsidian and its sync skip dot files.
  const temporaryName = `.grove-${writer}.tmp`
  // For every file on every round, so it spares `join`'s tidying.
  const stat: Disk['stat'] = path => statIfThere(root + sep + path)

  // One level at a time, so that a vault whose disk was just unplugged is never made anew.
  function makeFolder(folder: string): void {
    if (folder === '.' || existsSync(full(folder))) return
    makeFolder(posix.dirname(folder))
    mkdirSync(full(folder))
  }

  function walk(folder: string, isWanted: (name: string) => boolean, found: string[] = []): string[] {
    try {
      for (const entry of readdirSync(full(folder), { withFileTypes: true })) {
        // Windows can list a OneDrive folder as a link.
        const isFolder = (entry.isSymbolicLink() ? lstatSync(full(folder + entry.name)) : entry).isDirectory()
        if (!isFolder && isWanted(entry.name)) found.push(folder + entry.name)
        if (isFolder && isShown(entry.name)) walk(`${folder}${entry.name}/`, isWanted, found)
      }
    } catch {
      // A folder that Grove may not read holds none of its files.
    }
    return found
  }

  function replace(through: string, path: string, text: string, seen: Stats | undefined, durable: boolean): string | undefined {
    if (seen && (seen.mode & 0o200) === 0) throw new Error('it is read-only')
    makeFolder(posix.dirname(path))
    const target = seen ? realPath(full(path)) : full(path)
    const temporary = join(dirname(target), through)
    try {
      writeFileSync(temporary, text, { mode: seen?.mode, flush: durable })
      const written = revisionOf(statIfThere(temporary))
      // Compared at each try: whoever has the file open may be saving it.
      const isReplaced = whenFree(() => {
        if (revisionOf(stat(path)) !== revisionOf(seen)) return false
        renameSync(temporary, target)
        return true
      })
      if (isReplaced) return revisionAfterRename(path, text, written)
    } catch (error) {
      removeFile(temporary)
      throw error
    }
    removeFile(temporary)
    return undefined
  }

  /** On FAT and some network drives a rename changes a file's number or time, which must not pass for someone's edit. */
  function revisionAfterRename(path: string, text: string, before: string): string {
    try {
      const after = revisionOf(stat(path))
      return after === before || readText(full(path)) === text ? after : before
    } catch {
      // It is written all the same, and the next audit looks at it.
      return before
    }
  }

  function list(folder: string): string[] {
    try {
      return readdirSync(full(folder)).map(name => name.replace(/^\.(.+)\.icloud$/, '$1'))
    } catch (error) {
      if (isAbsence(error)) return []
      throw error
    }
  }

  function speller(): (path: string) => string {
    const listed = new Map<string, string[]>()
    return path => path.split('/').reduce((folder, name) => {
      // A new tree's folder must not cost a listing of all the others.
      if (!listed.has(folder) && !existsSync(full(posix.join(folder, name)))) return posix.join(folder, name)
      // Obsidian composes the names that a disk decomposes.
      const names = listed.get(folder) ?? list(folder).map(other => other.normalize())
      listed.set(folder, names)
      const isMisspelt = !names.includes(name.normalize()) && existsSync(full(posix.join(folder, name)))
      return posix.join(folder, (isMisspelt && names.find(other => nameKey(other) === nameKey(name))) || name)
    }, '.')
  }

  function tidy(folder: string): void {
    try {
      for (let path = folder; path !== '.'; path = posix.dirname(path)) rmdirSync(full(path))
    } catch {
      // The first folder that holds something ends it.
    }
  }

  return {
    root,
    stat,
    isThere: () => existsSync(`${root}/.`),
    walk: () => walk('', isShown),
    write: (...file) => replace(temporaryName, ...file),
    create: (path, text) => replace(`${temporaryName}-${process.pid}`, path, text, undefined, true) !== undefined,
    tidy,
    list,
    speller,
    isOffloaded: path => existsSync(full(`${posix.dirname(path)}/.${posix.basename(path)}.icloud`)) && !stat(path),

    read(path) {
      if ((stat(path)?.size ?? 0) > MAX_FILE_BYTES) throw new UnreadableFile('it is larger than the limit of 128 MiB')
      try {
        return readText(full(path))
      } catch (error) {
        throw codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? new UnreadableFile('it is not UTF-8 text') : error
      }
    },

    move(from, to) {
      makeFolder(posix.dirname(to))
      moveFile(full(from), full(to))
    },

    sweep() {
      for (const path of walk('', name => name === temporaryName)) {
        try {
          removeFile(full(path))
          tidy(posix.dirname(path))
        } catch {
          // In a vault that cannot be written, the next write to that folder takes it.
        }
      }
    },
  }
}

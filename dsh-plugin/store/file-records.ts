import { LRUCache } from 'lru-cache'
import { isHeld } from './holds.ts'
import type { State } from './state.ts'

const BASE_CHARS_KEPT = 4_000_000

/** What Grove knows of one file that it wrote. */
export interface FileRecord {
  id: string
  /** From the vault's root, with forward slashes. */
  path: string
  /** The path that Grove wanted when it last named the file. When it wants another, the file may move. */
  wanted: string
  /** Recorded before Grove moves it, so that after a crash the move does not pass for the user's. */
  movingTo?: string
  /** The tree that it belongs to, or the overview that it is. */
  group: string
  workspace?: string
  /** The conversation that a note holds. */
  session?: string
  status: 'live' | 'deleted' | 'gone'
  createdAt: number
  namedByUser: boolean
  /** Something other than Grove has saved it. */
  edited: boolean
  /** What it was last rendered from, and the file as it then was. While both hold, there is nothing to do. */
  stamp: string
  revision: string
}

/** A file has no record until it exists, and has its base before that. */
export interface RecordChange {
  id: string
  record?: FileRecord
  base?: string
}

export interface FileRecords {
  get(id: string): FileRecord | undefined
  all(): FileRecord[]
  inGroup(group: string): FileRecord[]
  /** What Grove last generated for the file: the base of the next merge. */
  baseOf(id: string): string | undefined
  save(record: FileRecord): void
  /** In one commit. */
  saveAll(changes: readonly RecordChange[]): void
  forget(record: FileRecord): void
  /** Makes `work`'s changes as one, and tells the process that writes the vault to look again. */
  announce(work: () => void): void
  /** Takes in announced changes. True if there were any. */
  refresh(): boolean
  /** Takes in what the process that writes the vault has recorded, if that is another one. */
  reload(): void
  /** Changes when a change is announced, or the records are not the same ones. */
  stamp(): string
  /** A word for the next process, which lasts until a record changes. Grove changes no file without its record. */
  leaveWord(word: string): void
  wordLeft(): string | undefined
  /** The user has unsaved edits in the file. */
  isHeld(path: string): boolean
}

export function fileRecords(state: State, vault: string): FileRecords {
  const { db } = state
  const byId = new Map<string, FileRecord>()
  const byGroup = new Map<string, Map<string, FileRecord>>()
  /** Of the files that were last merged, since those are the ones that grow. */
  const bases = new LRUCache<string, string>({ maxSize: BASE_CHARS_KEPT, sizeCalculation: base => base.length + 1 })
  const epochName = `epoch ${vault}`
  const leaveWord = (word: string): void => state.remember(`handover ${vault}`, word)
  let epoch: string | undefined
  let loaded: number | undefined

  function drop(id: string): void {
    byGroup.get(byId.get(id)?.group ?? '')?.delete(id)
    byId.delete(id)
  }

  function keep(record: FileRecord): void {
    drop(record.id)
    byId.set(record.id, record)
    byGroup.set(record.group, (byGroup.get(record.group) ?? new Map<string, FileRecord>()).set(record.id, record))
  }

  function reload(): void {
    const version = db.get<{ data_version: number }>('PRAGMA data_version')?.data_version
    if (version === loaded) return
    loaded = version
    byId.clear()
    byGroup.clear()
    bases.clear()
    for (const { json } of db.all<{ json: string }>('SELECT json FROM files NOT INDEXED WHERE vault = ?', vault)) keep(JSON.parse(json) as FileRecord)
  }

  function saveAll(changes: readonly RecordChange[]): void {
    if (changes.length === 0) return
    db.transaction(() => {
      leaveWord('')
      for (const { id, record, base } of changes) {
        if (record) db.run('REPLACE INTO files VALUES (?, ?, ?)', vault, id, JSON.stringify(record))
        if (base !== undefined) db.run('REPLACE INTO bases VALUES (?, ?, ?)', vault, id, base)
      }
    })
    for (const { id, record, base } of changes) {
      if (record) keep(record)
      if (base !== undefined && bases.delete(id)) bases.set(id, base)
    }
  }

  function baseOf(id: string): string | undefined {
    const base = bases.get(id) ?? db.get<{ base: string }>('SELECT base FROM bases WHERE vault = ? AND id = ?', vault, id)?.base
    bases.set(id, base)
    return base
  }

  return {
    saveAll,
    get: id => byId.get(id),
    all: () => [...byId.values()],
    inGroup: group => [...(byGroup.get(group)?.values() ?? [])],
    baseOf,
    save: record => saveAll([{ id: record.id, record }]),
    forget({ id }) {
      leaveWord('')
      for (const table of ['files', 'bases']) db.run(`DELETE FROM ${table} WHERE vault = ? AND id = ?`, vault, id)
      drop(id)
      bases.delete(id)
    },
    announce: work => db.transaction(() => {
      work()
      state.remember(epochName, String(Number(state.recall(epochName) ?? 0) + 1))
    }),
    refresh() {
      const latest = state.recall(epochName) ?? '0'
      if (latest === epoch) return false
      epoch = latest
      reload()
      return true
    },
    reload,
    stamp: () => `${epoch} ${byId.size}`,
    leaveWord,
    wordLeft: () => state.recall(`handover ${vault}`),
    isHeld: path => isHeld(db, path),
  }
}

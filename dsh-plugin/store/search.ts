import { join } from 'node:path'
import { type Database, openDatabase, removeDatabase } from './database.ts'

/** Raise it when these tables or what is indexed change. An index of another version is rebuilt. */
const VERSION = 1

const TABLES = `
  DROP TABLE IF EXISTS turns; DROP TABLE IF EXISTS texts; DROP TABLE IF EXISTS grams;
  CREATE TABLE turns (id INTEGER PRIMARY KEY, key TEXT UNIQUE, stamp TEXT, at INTEGER);
  CREATE TABLE texts (id INTEGER PRIMARY KEY, prompt TEXT, answer TEXT);
  CREATE VIRTUAL TABLE grams USING fts5(text, content = '', contentless_delete = 1, tokenize = 'trigram');
  PRAGMA user_version = ${VERSION};`

export interface TurnText {
  prompt: string
  answer: string
}

/** `search.db`: the text of every turn, by the turn's key. It is safe to delete. */
export interface SearchIndex {
  /** The stamp that each turn was stored with. */
  stamps(): Map<string, string>
  /** Changes when another process has written. */
  foreignWrites(): number
  put(key: string, stamp: string, at: number, text: TurnText): void
  remove(key: string): void
  /** The keys of the turns that may hold all of `terms`, the newest first. */
  candidates(terms: readonly string[]): string[]
  text(key: string): TurnText | undefined
  transaction: Database['transaction']
  close(): void
}

/** The index finds nothing shorter than three characters. With a space after each, a Chinese word of two is long enough. */
const spread = (text: string): string => text.replace(/[\u3040-\u9fff\uac00-\ud7af]/g, '$& ').replaceAll('\0', ' ').toWellFormed()

export function discardSearchIndex(folder: string): void {
  removeDatabase(join(folder, 'search.db'))
}

export function openSearchIndex(folder: string): SearchIndex {
  const db = openDatabase(join(folder, 'search.db'))
  try {
    if (db.version() !== VERSION) db.transaction(() => db.version() === VERSION || db.exec(TABLES))
  } catch (error) {
    // Windows cannot discard it while it is open.
    db.close()
    throw error
  }

  function remove(key: string): void {
    const row = db.get<{ id: number }>('DELETE FROM turns WHERE key = ? RETURNING id', key)
    if (row) for (const table of ['texts', 'grams']) db.run(`DELETE FROM ${table} WHERE rowid = ?`, row.id)
  }

  return {
    remove,
    stamps: () => new Map(db.all<{ key: string; stamp: string }>('SELECT key, stamp FROM turns').map(({ key, stamp }) => [key, stamp])),
    foreignWrites: () => db.get<{ data_version: number }>('PRAGMA data_version')?.data_version ?? 0,

    put(key, stamp, at, { prompt, answer }) {
      remove(key)
      const { id } = db.get('INSERT INTO turns (key, stamp, at) VALUES (?, ?, ?) RETURNING id', key, stamp, at) as { id: number }
      db.run('INSERT INTO texts VALUES (?, ?, ?)', id, prompt, answer)
      db.run('INSERT INTO grams (rowid, text) VALUES (?, ?)', id, spread(`${prompt}\n${answer}`))
    },

    candidates(terms) {
      const isShort = (term: string): boolean => [...spread(term)].length < 3
      const phrases = terms.filter(term => !isShort(term)).map(term => `"${spread(term).replaceAll('"', '""')}"`)
      // Such as one Chinese character. SQLite scans for it far faster than its rows can be fetched.
      const caseless = terms.find(term => isShort(term) && term.isWellFormed() && term.toLowerCase() === term.toUpperCase())
      // One JSON value is several times quicker to fetch than a row for each key.
      const keys = 'SELECT json_group_array(key ORDER BY at DESC, id DESC) AS keys FROM turns'
      const row = phrases.length > 0
        ? db.get<{ keys: string }>(`${keys} WHERE id IN (SELECT rowid FROM grams WHERE grams MATCH ?)`, phrases.join(' '))
        : db.get<{ keys: string }>(`${keys} WHERE id IN (SELECT id FROM texts WHERE instr(prompt, ?1) OR instr(answer, ?1))`, caseless ?? '')
      return JSON.parse(row?.keys ?? '[]') as string[]
    },

    text: key => db.get<TurnText>('SELECT prompt, answer FROM turns JOIN texts USING (id) WHERE key = ?', key),
    transaction: work => db.transaction(work),
    close: () => db.close(),
  }
}

import { join } from 'node:path'
import type { Item, Turn } from '../../shared-format/model.ts'
import type { Fold } from '../logs/fold.ts'
import type { FoldState } from '../logs/fold-state.ts'
import { type Session, sessionOf, summarise } from '../logs/summary.ts'
import { openGuarded } from './damage.ts'
import { type Database, openDatabase, removeDatabase } from './database.ts'
import { type Brief, lazySessions, type OwnerRow } from './lazy-turns.ts'

/** Raise it when the fold, the summaries or these tables change. A cache of another version is rebuilt. */
const VERSION = 2

// A copied turn is stored under no session, and only while no session is known to have run it.
// The last two indexes hold all that `load` needs, so that it reads no items and no fold state.
const TABLES = `
  DROP TABLE IF EXISTS logs; DROP TABLE IF EXISTS turns;
  CREATE TABLE logs (place TEXT PRIMARY KEY, revision TEXT, session TEXT, inherited TEXT, cursor TEXT, state TEXT);
  CREATE TABLE turns (session TEXT, key TEXT, turn INTEGER, summary TEXT, items TEXT, PRIMARY KEY (session, key));
  CREATE INDEX turns_by_key ON turns (key);
  CREATE INDEX turns_in_order ON turns (session, turn, key, summary);
  CREATE INDEX logs_in_brief ON logs (place, revision, cursor, session, inherited);
  PRAGMA user_version = ${VERSION};`

/** A log as it was last read. `place` is where it is stored. */
export interface CachedLog {
  place: string
  revision: string
  /** Names this reading. The revision alone does not, since a log may grow between the look at it and the read. */
  reading: string
  session: Session
}

export interface Resume {
  reading: string
  cursor: unknown
  state: FoldState
}

/** `cache.db`: folded logs, and how far each has been read. It is safe to delete. */
export interface Cache {
  /** A session's turns are parsed when they are first asked for. A start that finds nothing new asks for none. */
  load(): CachedLog[]
  /** The log, if another thread or process has read it at this revision. */
  at(place: string, revision: string): CachedLog | undefined
  resume(place: string): Resume | undefined
  /**
   * Stores what `fold` read after the reading `from`. `known` are the session's turns as this process last saw them, if it saw `from`.
   * Returns nothing, and stores nothing, if another process has read on meanwhile.
   */
  save(log: { place: string; revision: string; from?: string; known?: Turn[] }, fold: Fold, cursor: unknown): CachedLog | undefined
  forget(places: readonly string[]): void
  items(turn: Turn): Item[]
  /** Throws if the cache has to be opened again. */
  check(): void
  close(): void
}

interface LogRow { place: string; revision: string; reading: string; session: string; inherited: string }

type StoredBrief = Brief & { version?: number }
type Entry = Omit<LogRow, 'session'> & { brief: StoredBrief }

/** A Grove of another version that was running when the cache was rebuilt goes on writing to it. Its rows count as absent. */
const isCurrent = ({ version }: StoredBrief): boolean => version === VERSION

const OWNER_ROWS = `
  SELECT session AS owner, group_concat(key) AS keys, CAST('[' || group_concat(summary) || ']' AS BLOB) AS summaries
  FROM turns INDEXED BY turns_in_order GROUP BY session`

const LOG_ROWS = 'SELECT place, revision, revision || cursor AS reading, session, inherited FROM logs'

function openCurrent(file: string): Database {
  const db = openDatabase(file, true)
  try {
    if (db.version() !== VERSION) db.transaction(() => db.exec(TABLES))
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

export function openCache(folder: string): Cache {
  const file = join(folder, 'cache.db')
  const db = openGuarded({ file, rebuildable: true, open: () => openCurrent(file), mend: () => removeDatabase(file) })

  // SQLite checks the shape of its pages, but not the text in them.
  function parse(json: string): unknown {
    try {
      return JSON.parse(json)
    } catch (error) {
      throw db.condemn(error)
    }
  }

  const parseTurn = ({ summary }: { summary: string }): Turn => parse(summary) as Turn
  const entryOf = ({ session, ...row }: LogRow): Entry => ({ ...row, brief: parse(session) as StoredBrief })

  function anyEntryAt(place: string): Entry | undefined {
    const row = db.get<LogRow>(`${LOG_ROWS} WHERE place = ?`, place)
    return row && entryOf(row)
  }

  function entryAt(place: string): Entry | undefined {
    const entry = anyEntryAt(place)
    return entry && isCurrent(entry.brief) ? entry : undefined
  }

  function storedTurns(row: Entry, id: string): Turn[] {
    const copies = (parse(row.inherited) as string[]).flatMap(key => db.all<{ summary: string }>('SELECT summary FROM turns WHERE key = ? LIMIT 1', key))
    return [...copies, ...db.all<{ summary: string }>('SELECT summary FROM turns WHERE session = ? ORDER BY turn', id)].map(parseTurn)
  }

  function storeTurn(turn: Turn, items: Item[], copied: boolean): void {
    if (copied && db.get('SELECT 1 FROM turns WHERE key = ?', turn.key)) return
    if (!copied) db.run("DELETE FROM turns WHERE session = '' AND key = ?", turn.key)
    db.run('REPLACE INTO turns VALUES (?, ?, ?, ?, ?)', copied ? '' : turn.session, turn.key, turn.turn, JSON.stringify(turn), JSON.stringify(items))
  }

  return {
    load() {
      // As one, so that no other process stores a log between the two.
      const [ownerRows, logRows] = db.transaction(() => [db.all<OwnerRow>(OWNER_ROWS), db.all<LogRow>(LOG_ROWS)] as const)
      const withTurns = lazySessions(ownerRows, parse)
      return logRows.map(entryOf).flatMap(({ place, revision, reading, brief, inherited }) => {
        const session = isCurrent(brief) && withTurns(brief, parse(inherited) as string[])
        return session ? { place, revision, reading, session } : []
      })
    },

    at(place, revision) {
      const row = entryAt(place)
      if (row?.revision !== revision) return undefined
      const session = sessionOf(row.brief, storedTurns(row, row.brief.header.id))
      // No lock is taken, so the turns may be those of a later reading.
      return entryAt(place)?.reading === row.reading ? { place, revision, reading: row.reading, session } : undefined
    },

    resume(place) {
      const row = db.get<{ revision: string; session: string; cursor: string; state: string }>('SELECT revision, session, cursor, state FROM logs WHERE place = ?', place)
      if (!row || !isCurrent(parse(row.session) as StoredBrief)) return undefined
      return { reading: row.revision + row.cursor, cursor: parse(row.cursor), state: parse(row.state) as FoldState }
    },

    save({ place, revision, from, known }, { state, turns: folded }, cursor) {
      const { id } = state.header
      const kept = state.count - folded.length
      const fresh = folded.map(turn => ({ turn: summarise(id, turn), items: turn.items }))
      return db.transaction(() => {
        const row = entryAt(place)
        if (row?.reading !== from) return undefined
        const earlier = kept > 0 && row ? (known ?? storedTurns(row, id)).slice(0, kept) : []
        const session = sessionOf(state, [...earlier, ...fresh.map(({ turn }) => turn)])
        db.run('DELETE FROM turns WHERE session = ? AND turn > ?', id, earlier.at(-1)?.turn ?? -1)
        // A log that was read while its seed was still being written showed copies as its own.
        db.run("UPDATE OR REPLACE turns SET session = '' WHERE session = ? AND turn <= ?", id, session.turns[state.inherited - 1]?.turn ?? -1)
        fresh.forEach(({ turn, items }, n) => storeTurn(turn, items, kept + n < state.inherited))
        const values = [{ ...session, turns: undefined, keys: undefined, version: VERSION }, session.keys.slice(0, state.inherited), cursor, state].map(value => JSON.stringify(value))
        db.run('REPLACE INTO logs VALUES (?, ?, ?, ?, ?, ?)', place, revision, ...values)
        return { place, revision, reading: revision + JSON.stringify(cursor), session }
      })
    },

    forget: places => db.transaction(() => {
      for (const row of places.flatMap(place => anyEntryAt(place) ?? [])) {
        db.run("UPDATE OR REPLACE turns SET session = '' WHERE session = ?", row.brief.header.id)
        db.run('DELETE FROM logs WHERE place = ?', row.place)
      }
      db.run("DELETE FROM turns WHERE session = '' AND key NOT IN (SELECT value FROM logs, json_each(logs.inherited))")
    }),

    items({ session, key, turn }) {
      const row = db.get<{ items: string }>('SELECT items FROM turns WHERE session = ? AND key = ?', session, key)
        ?? db.get<{ items: string }>('SELECT items FROM turns WHERE key = ? LIMIT 1', key)
        // Another process has read on, and the turn has got its first message.
        ?? db.get<{ items: string }>('SELECT items FROM turns WHERE session = ? AND turn = ?', session, turn)
      if (!row) throw new Error(`turn ${turn} of ${session} is no longer in the cache`)
      return parse(row.items) as Item[]
    },

    check: () => db.check(),
    close: () => db.close(),
  }
}

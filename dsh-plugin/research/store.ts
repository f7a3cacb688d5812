import { changesOf, type Draft, isRecorded } from '../../shared-format/research/draft.ts'
import { emptyGraph, entryOf, type Graph, setEntry } from '../../shared-format/research/graph.ts'
import type { Entry, JournalEntry } from '../../shared-format/research/model.ts'
import { undo } from '../../shared-format/research/undo.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import type { ResearchWords } from '../../shared-format/words/research.ts'
import type { Database } from '../store/database.ts'

/** What is kept for one conversation. */
export interface SessionMarks {
  /** The newest of its own turns that extraction has dealt with. */
  extracted?: number
  goal?: string
  focus?: string
  /** The reason of its dead-end mark, as last put into the tree. */
  deadEnd?: string
  /** The journal's `seq` up to which it has been told of the user's corrections. */
  told?: number
  /** Stands for the last brief that it was given. */
  briefed?: string
}

type Authorship = Pick<JournalEntry, 'by' | 'action' | 'source' | 'actor' | 'undoes'> & { words: ResearchWords }

export interface ResearchStore {
  /** The tree with every process's changes. `revision` is its newest journal entry. */
  read(workspace: string): { graph: Graph; revision: number }
  /** Runs `work` on the latest tree while no other process can write, and journals what it did. If it throws, nothing has changed. */
  write<Result>(workspace: string, authorship: Authorship, work: (draft: Draft) => Result, subjectOf?: (result: Result) => string | undefined): { result: Result; seq?: number }
  undo(workspace: string, seq: number, words: ResearchWords): number | undefined
  /** The newest first. */
  history(workspace: string, filter: { id?: string; automatic: boolean; limit: number }): JournalEntry[]
  /** The user's latest changes after `seq`, the oldest first. */
  corrections(workspace: string, after: number): JournalEntry[]
  marksOf(sessionId: string): SessionMarks
  allMarks(): Map<string, SessionMarks>
  mark(sessionId: string, marks: SessionMarks): void
  /** The workspaces that have something recorded or accepted. */
  recordedWorkspaces(): string[]
  /** The workspaces that any process has changed since the last call. */
  changed(): string[]
  /** The journal's `seq` that `changed` has got to. */
  announced(): number
}

interface JournalRow { seq: number; undone: number; json: string }

const entryIn = ({ seq, undone, json }: JournalRow): JournalEntry => ({ ...(JSON.parse(json) as JournalEntry), seq, undone: undone === 1 })

export function researchStore(db: Database): ResearchStore {
  const loaded = new Map<string, { graph: Graph; revision: number }>()
  const newestSeq = (): number => db.get<{ seq: number | null }>('SELECT max(seq) AS seq FROM research_journal')?.seq ?? 0
  let noticed = newestSeq()

  const read: ResearchStore['read'] = workspace => {
    const known = loaded.get(workspace) ?? { graph: emptyGraph(), revision: 0 }
    const sql = 'SELECT id, change, json FROM research_entries WHERE workspace = ? AND change > ? ORDER BY change'
    for (const { id, change, json } of db.all<{ id: string; change: number; json: string | null }>(sql, workspace, known.revision)) {
      setEntry(known.graph, id, json === null ? undefined : (JSON.parse(json) as Entry))
      known.revision = change
    }
    if (known.revision > 0) loaded.set(workspace, known)
    return known
  }

  const write: ResearchStore['write'] = (workspace, { words, ...authorship }, work, subjectOf) => {
    const before: Draft['before'] = new Map()
    try {
      return db.transaction(() => {
        const known = read(workspace)
        const draft = { graph: known.graph, by: authorship.by, source: authorship.source, at: Date.now(), words, before }
        const result = work(draft)
        const changes = changesOf(draft)
        if (changes.length === 0) {
          if (before.size > 0) loaded.delete(workspace)
          return { result }
        }
        const json = JSON.stringify({ ...authorship, at: draft.at, subject: subjectOf?.(result) ?? changes[0]?.id, changes })
        db.run('INSERT INTO research_journal VALUES (NULL, ?, ?, ?, 0, ?)', workspace, authorship.by, authorship.action, json)
        const seq = newestSeq()
        for (const id of before.keys()) {
          const entry = entryOf(known.graph, id)
          db.run('REPLACE INTO research_entries VALUES (?, ?, ?, ?, ?)', workspace, id, seq, Number(isRecorded(entry)), entry ? JSON.stringify(entry) : null)
        }
        known.revision = seq
        return { result, seq }
      })
    } catch (error) {
      // The tree in memory holds the half-made change.
      if (before.size > 0) loaded.delete(workspace)
      throw error
    }
  }

  function journalEntry(workspace: string, seq: number | undefined): JournalEntry | undefined {
    const row = db.get<JournalRow>('SELECT * FROM research_journal WHERE workspace = ? AND seq = ?', workspace, seq ?? 0)
    return row && entryIn(row)
  }

  const marksOf: ResearchStore['marksOf'] = id =>
    JSON.parse(db.get<{ json: string }>('SELECT json FROM research_sessions WHERE session = ?', id)?.json ?? '{}') as SessionMarks

  return {
    read,
    write,
    marksOf,
    allMarks: () => new Map(db.all<{ session: string; json: string }>('SELECT * FROM research_sessions').map(({ session, json }) => [session, JSON.parse(json) as SessionMarks])),
    mark: (id, marks) => db.transaction(() => db.run('REPLACE INTO research_sessions VALUES (?, ?)', id, JSON.stringify({ ...marksOf(id), ...marks }))),

    undo: (workspace, seq, words) => write(workspace, { by: 'user', action: 'undo', undoes: seq, words }, draft => {
      const entry = journalEntry(workspace, seq)
      if (!entry) throw new RouteError(404, 'change-not-found', words.errors.noEntry(seq))
      if (entry.undone) throw new RouteError(409, 'already-undone', words.errors.alreadyUndone)
      undo(draft, entry.changes)
      // Undoing an undo makes what that undid stand again.
      for (let at: JournalEntry | undefined = entry, undone = 1; at; at = journalEntry(workspace, at.undoes), undone = 1 - undone) {
        db.run('UPDATE research_journal SET undone = ? WHERE seq = ?', undone, at.seq)
      }
      return entry.subject
    }, subject => subject).seq,

    history: (workspace, { id, automatic, limit }) => db.all<JournalRow>(
      "SELECT * FROM research_journal WHERE workspace = ? AND (? OR action != 'extract') AND instr(json, ?) ORDER BY seq DESC LIMIT ?",
      workspace, Number(automatic), id === undefined ? '{' : JSON.stringify(id), limit,
    ).map(entryIn),

    corrections: (workspace, after) => db.all<JournalRow>(
      "SELECT * FROM research_journal WHERE workspace = ? AND author = 'user' AND seq > ? AND action != 'import' ORDER BY seq DESC LIMIT 200", workspace, after,
    ).map(entryIn).reverse(),

    recordedWorkspaces: () => db.all<{ workspace: string }>('SELECT DISTINCT workspace FROM research_entries WHERE recorded').map(({ workspace }) => workspace),

    announced: () => noticed,

    changed() {
      const rows = db.all<{ workspace: string; seq: number }>('SELECT workspace, max(seq) AS seq FROM research_journal NOT INDEXED WHERE seq > ? GROUP BY workspace', noticed)
      noticed = Math.max(noticed, ...rows.map(({ seq }) => seq))
      return rows.map(({ workspace }) => workspace)
    },
  }
}

const stores = new WeakMap<Database, ResearchStore>()

/** The routes, extraction and the vault share one copy of each tree. */
export function storeOf({ state: { db } }: { state: { db: Database } }): ResearchStore {
  const store = stores.get(db) ?? researchStore(db)
  stores.set(db, store)
  return store
}

import type { Annotations } from '../../shared-format/model.ts'
import type { Database } from './database.ts'

/** What is stored for one session. A turn's note is under the session that ran it. */
export interface StoredAnnotations extends Partial<Omit<Annotations, 'unread'>> {
  /** The newest turn that the user has seen. */
  readTurn?: number
  /** Deleted through Grove. Its log may still be there. */
  hidden?: boolean
}

export interface AnnotationStore {
  of(sessionId: string): StoredAnnotations
  /** Changes the latest stored value, whichever process wrote that. It shows after the next `refresh`. */
  change(sessionId: string, edit: (stored: StoredAnnotations) => StoredAnnotations): void
  /** Takes in the changes of every process. Returns the sessions that they concern. */
  refresh(): string[]
  all(): ReadonlyMap<string, StoredAnnotations>
}

/** Other commits may be lost to a power cut, and are made again from the logs. What the user wrote cannot be. */
function durably(db: Database, work: () => void): void {
  if (db.inTransaction()) return work()
  db.exec('PRAGMA synchronous = FULL')
  try {
    db.transaction(work)
  } finally {
    db.exec('PRAGMA synchronous = NORMAL')
  }
}

export function annotationStore(db: Database): AnnotationStore {
  const known = new Map<string, StoredAnnotations>()
  let seen = 0
  return {
    of: id => known.get(id) ?? {},
    all: () => known,

    change: (id, edit) => durably(db, () => {
      const stored = db.get<{ json: string }>('SELECT json FROM annotations WHERE session = ?', id)?.json ?? '{}'
      const json = JSON.stringify(edit(JSON.parse(stored) as StoredAnnotations))
      // The replacement gets a new, higher `change`, which is how other processes notice it.
      if (json !== stored) db.run('REPLACE INTO annotations (session, json) VALUES (?, ?)', id, json)
    }),

    refresh: () => db.all<{ change: number; session: string; json: string }>('SELECT * FROM annotations WHERE change > ? ORDER BY change', seen).map(row => {
      seen = row.change
      known.set(row.session, JSON.parse(row.json) as StoredAnnotations)
      return row.session
    }),
  }
}

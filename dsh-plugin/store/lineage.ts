import type { Database } from './database.ts'

/** Where a session came from, kept so that it outlives the logs that showed it. */
export interface Lineage {
  tree: string
  /** The session that it leaves, whether or not that still exists. */
  source?: string
  /** For each inherited turn, the session that ran it. */
  origins: string[]
}

/** A fork or clone that Grove made or imported. DSH 0.2 records no source of its own. */
export interface Edge {
  child: string
  parent: string
  turn: number
  kind: 'fork' | 'clone'
}

export interface LineageStore {
  get(session: string): Lineage | undefined
  put(session: string, lineage: Lineage): void
  edgeTo(child: string): Edge | undefined
  addEdge(edge: Edge): void
}

export function lineageStore(db: Database): LineageStore {
  const stored = (session: string): string | undefined => db.get<{ json: string }>('SELECT json FROM lineage WHERE session = ?', session)?.json
  return {
    get(session) {
      const json = stored(session)
      return json === undefined ? undefined : (JSON.parse(json) as Lineage)
    },
    put(session, { tree, source, origins }) {
      const json = JSON.stringify({ tree, source, origins })
      if (json !== stored(session)) db.run('REPLACE INTO lineage VALUES (?, ?)', session, json)
    },
    edgeTo: child => db.get<Edge>('SELECT * FROM edges WHERE child = ?', child),
    addEdge: ({ child, parent, turn, kind }) => db.run('REPLACE INTO edges VALUES (?, ?, ?, ?)', child, parent, turn, kind),
  }
}

/** Step n takes `state.db` from version n to n + 1. A released step never changes. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE lineage (session TEXT PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE edges (child TEXT PRIMARY KEY, parent TEXT NOT NULL, turn INTEGER NOT NULL, kind TEXT NOT NULL);
   CREATE TABLE files (vault TEXT, id TEXT, json TEXT NOT NULL, PRIMARY KEY (vault, id));
   CREATE TABLE bases (vault TEXT, id TEXT, base TEXT NOT NULL, PRIMARY KEY (vault, id));`,
]

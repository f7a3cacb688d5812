import { REQUEST_TABLES } from './requests.ts'
import { RESEARCH_TABLES } from './research.ts'

const CORE_TABLES = `
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE lineage (session TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE edges (child TEXT PRIMARY KEY, parent TEXT NOT NULL, turn INTEGER NOT NULL, kind TEXT NOT NULL);
  CREATE TABLE annotations (change INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
  CREATE TABLE files (vault TEXT, id TEXT, json TEXT NOT NULL, PRIMARY KEY (vault, id));
  CREATE TABLE bases (vault TEXT, id TEXT, base TEXT NOT NULL, PRIMARY KEY (vault, id));
  CREATE TABLE holds (path TEXT, client TEXT, until INTEGER NOT NULL, PRIMARY KEY (path, client));`

/** Step n takes `state.db` from version n to n + 1. A released step never changes. */
export const MIGRATIONS: readonly string[] = [CORE_TABLES + REQUEST_TABLES + RESEARCH_TABLES]

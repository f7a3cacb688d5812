// An entry's `change` is the journal's `seq` that last touched it, and a removed one keeps its row. That is how other processes catch up.
export const RESEARCH_TABLES = `
  CREATE TABLE research_entries (workspace TEXT, id TEXT, change INTEGER NOT NULL, recorded INTEGER NOT NULL, json TEXT, PRIMARY KEY (workspace, id));
  CREATE INDEX research_by_change ON research_entries (workspace, change);
  CREATE INDEX research_recorded ON research_entries (workspace) WHERE recorded;
  CREATE TABLE research_journal (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT NOT NULL, author TEXT NOT NULL, action TEXT NOT NULL, undone INTEGER NOT NULL, json TEXT NOT NULL);
  CREATE INDEX research_by_author ON research_journal (workspace, author, seq);
  CREATE TABLE research_sessions (session TEXT PRIMARY KEY, json TEXT NOT NULL);`

import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { failure } from './rules.ts'

/** `workspaceRegistry`, in the file that DSH keeps it in. It has none of the private members that Grove uses on 0.1. */
export function createWorkspaces(home: string, agents) {
  const file = join(home, 'storages/workspace.json')
  const stored = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { global: { archivedSessionIds: [] }, tables: { workspaces: {} } }
  const { global: state, tables: { workspaces } } = stored

  function save(): void {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(`${file}.tmp`, JSON.stringify(stored))
    renameSync(`${file}.tmp`, file)
  }

  const list = () => Object.entries(workspaces).map(([id, workspace]) => ({
    id,
    ...workspace,
    async attachSession(sessionId) {
      workspace.sessionIds.push(sessionId)
      save()
    },
  }))

  async function unarchiveSession(id): Promise<void> {
    state.archivedSessionIds = state.archivedSessionIds.filter(other => other !== id)
    save()
  }

  return {
    list,
    unarchiveSession,
    get archivedSessionIds() { return state.archivedSessionIds },
    async create(path) {
      if (!list().some(workspace => workspace.path === path)) workspaces[randomUUID()] = { path, sessionIds: [] }
      return list().find(workspace => workspace.path === path)
    },
    async archiveSession(id, { stopActivity = false } = {}) {
      if (agents.get(id)?.agent.status === 'running' && !stopActivity) throw failure('WORKSPACE_ACTIVE_SESSION', 'the session is working')
      await agents.get(id)?.cancel()
      state.archivedSessionIds = [...new Set([...state.archivedSessionIds, id])]
      save()
    },
  }
}

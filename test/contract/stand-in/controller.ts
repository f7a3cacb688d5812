import { randomUUID } from 'node:crypto'
import { createAgent, messageOf } from './agent.ts'
import { failure, refuse } from './rules.ts'
import { deriveMessages, openSession } from './session.ts'
import { inheritedCount } from './storage.ts'

/** `sessionQuery`. It loads no session. */
export function createQuery({ persistence, sessions }) {
  async function observeSession(id) {
    const live = sessions.get(id)?.session
    const cold = live ? undefined : await persistence.open(id, 'read')
    const events = live?.snapshotEvents() ?? (await cold.read()).events
    return { header: (live ?? cold).header, events, inheritedEventCount: inheritedCount(events), [Symbol.dispose]: () => undefined }
  }

  async function inspectSession(id, read) {
    const { events } = await observeSession(id)
    return read({ deriveMessages: () => deriveMessages(events), toolHistory: () => [] })
  }

  return {
    observeSession,
    readSurface: async id => ({ events: (await observeSession(id)).events.filter(({ surfaceOp }) => surfaceOp) }),
    // It came with 0.2.2, and went with the change of login.
    ...process.env.STAND_IN_LOGIN === 'api' && { inspectSession },
  }
}

/** The last finished turn, and what follows it up to the next prompt. */
function latestCut(events): number {
  const end = events.findLastIndex(({ type }) => type === 'turn/end')
  const next = events.findIndex(({ type, seq }) => seq > end && ['turn/start', 'agent/inbox/spliced'].includes(type))
  return end < 0 ? -1 : (next < 0 ? events.length : next) - 1
}

/** `sessionController`. A prompt that holds STAND_IN_REJECTS is not admitted. */
export function createController(ctx, { persistence, sessions, agents, workspaces, query, tools }) {
  function load(handle, events) {
    const session = openSession(ctx, handle, events, sessions)
    const loaded = createAgent(ctx, session, tools, () => workspaces.archivedSessionIds.includes(session.id))
    agents.set(session.id, loaded)
    if (!events.some(({ type }) => type === 'sandbox/mode')) session.append('sandbox/mode', { mode: 'workspace-write' })
    ctx.emit('agent/created', { agent: loaded.agent })
    return loaded.agent
  }

  async function start(cwd, workspace, seed = []) {
    const sessionId = `session-${randomUUID()}`
    const handle = await persistence.create({ version: 4, id: sessionId, createdAt: Date.now(), cwd, isSeeded: seed.length > 0 })
    if (seed.length > 0) handle.append(seed)
    load(handle, seed)
    await workspace?.attachSession(sessionId)
    return { sessionId }
  }

  async function agentOf(id) {
    if (agents.has(id)) return agents.get(id).agent
    const { header } = await query.observeSession(id).catch(() => Promise.reject(failure('session/not-found', `no session ${id}`)))
    if (header.origin === 'subagent') throw failure('session/agent-busy', 'a subagent belongs to its parent')
    const handle = await persistence.open(id, 'write')
    return load(handle, (await handle.read()).events)
  }

  return {
    resolveAgent: id => agentOf(id).then(agent => ({ agent }), error => ({ error })),

    create({ workspaceId, cwd }) {
      if (workspaceId !== undefined && cwd !== undefined) refuse('create got both a workspace and a folder')
      const workspace = workspaces.list().find(({ id }) => id === workspaceId)
      return start(workspace?.path ?? cwd, workspace)
    },

    /** The cut is exact, and the child does not name its source. */
    async fork({ sessionId, atSeq }) {
      const { header, events } = await query.observeSession(sessionId)
      const kept = events.slice(0, (atSeq ?? latestCut(events)) + 1)
      if (kept.length === 0 || atSeq >= events.length) throw failure('session/fork-unavailable', 'there is no such cut')
      if (kept.findLast(({ type }) => type.startsWith('turn/'))?.type === 'turn/start') refuse('a fork was cut inside a turn')
      const marker = { type: 'session/end-seed', seq: kept.length, time: kept.at(-1).time, data: { inherited: true } }
      return start(header.cwd, workspaces.list().find(({ sessionIds }) => sessionIds.includes(sessionId)), [...kept, marker])
    },

    async rename({ sessionId, title }) {
      const { seq } = (await agentOf(sessionId)).session.append('session/title', { title, messageSeqs: [], source: { kind: 'user' } })
      return { title, seq }
    },

    async prompt({ requestId, sessionId, mode, content }, signal) {
      if (!(signal instanceof AbortSignal) || !requestId || mode !== 'queue') refuse('a prompt lacks its signal, requestId or mode')
      const agent = await agentOf(sessionId)
      if (content.some(({ text }) => text.includes(process.env.STAND_IN_REJECTS ?? '\0'))) throw failure('session/agent-busy', 'prompt rejected')
      agent.followup(messageOf('user', { kind: 'user', rpcId: requestId }, content))
      return { accepted: true }
    },

    async updateQueue({ sessionId, itemId, action }) {
      if (action.kind !== 'remove') refuse(`unknown queue action ${action.kind}`)
      agents.get(sessionId).remove(itemId)
      return { accepted: true }
    },

    cancel({ sessionId }) {
      void agents.get(sessionId).cancel()
      return { accepted: true }
    },
  }
}

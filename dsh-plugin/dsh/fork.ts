import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { callController, type Outcome, unavailable } from './controller.ts'
import { cutAt, type SessionLog, withEvents } from './events.ts'
import { findService, requireService } from './services.ts'

type Made = Outcome<{ sessionId: string }>

interface Workspace {
  id: string
  path: string
  sessionIds: readonly string[]
  attachSession(id: string): Promise<void>
}

interface Persistence01 {
  create(header: object): Promise<void>
  append(id: string, events: SessionLog['events']): Promise<void>
}

interface Agent02 {
  inbox: Record<'nextTurn' | 'nextStep', readonly { id: string }[]>
}

function workspaceOf(ctx: Context, { id, cwd }: SessionLog['header']): Workspace | undefined {
  const all = findService<{ list(): Workspace[] }>(ctx, 'workspaceRegistry')?.list() ?? []
  return all.find(({ sessionIds }) => sessionIds.includes(id)) ?? all.find(({ path }) => path === cwd)
}

/** With no event to copy, a fork before the first turn is simply a new session. */
function startBeside(ctx: Context, header: SessionLog['header']): Promise<Made> {
  const workspace = workspaceOf(ctx, header)
  return callController(ctx, 'create', { ...(workspace ? { workspaceId: workspace.id } : { cwd: header.cwd }), agentPreset: header.agentPreset })
}

/** DSH 0.1 always keeps a turn, so Grove stores the child and has DSH adopt it. The set-up events carry the source's permissions. */
async function forkSetUp01(ctx: Context, { header, events }: SessionLog): Promise<Made> {
  const { version, cwd, agentPreset } = header
  const sessionId = `session-${randomUUID()}`
  const persistence = requireService<Persistence01>(ctx, 'sessionPersistence')
  await persistence.create({
    version, id: sessionId, createdAt: Date.now(), cwd, parentSession: header.id, seedLength: events.length, delegationDepth: 0, ...(agentPreset && { agentPreset }),
  })
  await persistence.append(sessionId, events)
  // The child is stored, so it is the result even if it cannot join the workspace or be loaded now.
  await workspaceOf(ctx, header)?.attachSession(sessionId).catch(() => undefined)
  await callController(ctx, 'create', { sessionId, cwd })
  return { ok: { sessionId } }
}

/** On 0.2 a fork inherits what was queued in its source at the cut, and would run that before its own prompt. */
async function dropQueued02(ctx: Context, sessionId: string): Promise<void> {
  const inbox = findService<{ get(id: string): Agent02 | undefined }>(ctx, 'agents')?.get(sessionId)?.inbox
  for (const { id } of inbox ? [...inbox.nextStep, ...inbox.nextTurn] : []) {
    await callController(ctx, 'updateQueue', { sessionId, itemId: id, action: { kind: 'remove' } })
  }
}

/** Keeps turns 1 to `turn`, or every finished one. The cut is found in DSH's own numbering, which an upgrade of the log changes. */
export async function fork(ctx: Context, sessionId: string, turn?: number): Promise<Made> {
  const isExact = findService(ctx, 'sessionController') !== undefined
  if (!isExact && !findService(ctx, 'apiProxy')) return unavailable('session.fork')

  const made = await (turn === undefined ? callController<{ sessionId: string }>(ctx, 'fork', { sessionId }) : withEvents(ctx, sessionId, ({ header, events }): Made | Promise<Made> => {
    const atSeq = cutAt(events, turn)
    if (atSeq === undefined) return { error: { code: 'fork-unavailable', message: `turn ${turn} has not ended` } }
    // A subagent's set-up would make the child a subagent too.
    if (atSeq < 0 || (turn === 0 && header.origin === 'subagent')) return startBeside(ctx, header)
    return turn === 0 && !isExact ? forkSetUp01(ctx, { header, events: events.slice(0, atSeq + 1) }) : callController(ctx, 'fork', { sessionId, atSeq })
  }))
  const child = 'ok' in made ? made.ok.sessionId : made.error.code === 'workspace-attach-failed' ? made.error.sessionId : undefined
  if (child === undefined) return made
  if (isExact) await dropQueued02(ctx, child)
  return { ok: { sessionId: child } }
}

import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { callController, failureOf, type Outcome, unavailable } from './controller.ts'
import { isBringBack, type Message } from './dropped.ts'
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

interface Session01 {
  events: SessionLog['events']
  append(type: string, data: object): unknown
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

/** The `/fork` or `/clone` that is making this very fork. A copy of its start without its end shows as running for ever. */
function ownCommandIn(events: SessionLog['events']): { seq: number; commandId: string } | undefined {
  const last = events.findLast(({ type }) => ['command/run', 'command/done', 'turn/start', 'turn/end'].includes(type))
  if (last?.type !== 'command/run') return undefined
  const { name, commandId } = last.data as { name: string; commandId: string }
  return /^(grove-)?(fork|clone)$/.test(name) ? { seq: last.seq, commandId } : undefined
}

/** DSH 0.1 copies everything up to the next turn, so the command is ended in the child as DSH ends it in the source. */
function endOwnCommand01(ctx: Context, sessionId: string): void {
  const session = findService<{ get(id: string): Session01 | undefined }>(ctx, 'sessions')?.get(sessionId)
  const command = session && ownCommandIn(session.events)
  if (command) session.append('command/done', { commandId: command.commandId, kind: 'success' })
}

/** Context that was brought back after a turn is drawn on that turn, so a fork there must have it. DSH 0.1 copies it by itself. */
function pastBringBacks(events: SessionLog['events'], turnEnd: number): number {
  const next = events.find(({ type, seq }) => seq > turnEnd && type === 'turn/start')?.seq ?? Infinity
  return events.findLast(({ type, seq, data }) => seq > turnEnd && seq < next && type === 'user/message' && isBringBack(data as Message))?.seq ?? turnEnd
}

/** The cut is found in DSH's own numbering, which an upgrade of the log changes. */
async function forkAt(ctx: Context, sessionId: string, turn: number | undefined, isExact: boolean): Promise<Made> {
  const log = await withEvents(ctx, sessionId, ({ header, events }) => ({ header, events })).catch(failureOf)
  if ('error' in log) return log
  const { header, events } = log
  if (turn === undefined) {
    const command = isExact ? ownCommandIn(events) : undefined
    // Inside a running turn, DSH's own choice of cut comes before the command.
    const isIdle = events.findLast(({ type }) => type.startsWith('turn/'))?.type === 'turn/end'
    return callController(ctx, 'fork', { sessionId, ...(command && isIdle && { atSeq: command.seq - 1 }) })
  }
  const atSeq = cutAt(events, turn)
  if (atSeq === undefined) return { error: { code: 'fork-unavailable', message: `turn ${turn} has not ended` } }
  // A subagent's set-up would make the child a subagent too.
  if (atSeq < 0 || (turn === 0 && header.origin === 'subagent')) return startBeside(ctx, header)
  if (turn === 0 && !isExact) return forkSetUp01(ctx, { header, events: events.slice(0, atSeq + 1) })
  return callController(ctx, 'fork', { sessionId, atSeq: isExact ? pastBringBacks(events, atSeq) : atSeq })
}

/** Keeps turns 1 to `turn`, or every finished one. */
export async function fork(ctx: Context, sessionId: string, turn?: number): Promise<Made> {
  const isExact = findService(ctx, 'sessionController') !== undefined
  if (!isExact && !findService(ctx, 'apiProxy')) return unavailable('session.fork')
  const made = await forkAt(ctx, sessionId, turn, isExact)
  const child = 'ok' in made ? made.ok.sessionId : made.error.code === 'workspace-attach-failed' ? made.error.sessionId : undefined
  if (child === undefined) return made
  if (isExact) await dropQueued02(ctx, child)
  else endOwnCommand01(ctx, child)
  return { ok: { sessionId: child } }
}

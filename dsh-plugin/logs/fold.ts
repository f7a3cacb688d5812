import * as z from 'zod'
import { onFirstUse } from '../../shared-format/first-use.ts'
import type { TurnStatus } from '../../shared-format/model.ts'
import { emptyStats } from '../../shared-format/stats.ts'
import { approvalEvents } from './events/asks.ts'
import { delegationEvents } from './events/delegation.ts'
import { messageEvents } from './events/messages.ts'
import { oldEdgeEvents } from './events/old-edge.ts'
import { steeringEvents } from './events/steering.ts'
import { toolEvents } from './events/tools.ts'
import { clipDetail, clipPoint, type FoldedTurn, type FoldState, type Handler, happenings, on, ownTurn } from './fold-state.ts'
import type { Header } from './header.ts'
import { UNREAD_TYPES } from './unread.ts'

const eventSchema = onFirstUse(() => z.compile(z.object({
  type: z.string(),
  seq: z.number().optional(),
  time: z.number().optional(),
  data: z.unknown().optional(),
  surfaceOp: z.unknown().optional(),
})))

const STATUS_OF_REASON = new Map<string, TurnStatus>([
  ['completed', 'completed'], ['error', 'failed'], ['aborted', 'cancelled'], ['blocked', 'blocked'], ['max-tokens', 'truncated'], ['forked', 'forked'],
])

/** Bookkeeping that says nothing about the conversation, or repeats what another event says. */
const SILENT = new Set([
  ...UNREAD_TYPES, 'agent/inbox/spliced', 'step/end', 'assistant/attempt', 'llm/retry-started', 'session/title-llm-request',
  'permission/preset', 'sandbox/mode', 'approval/policy', 'model/selection', 'compaction/start', 'compaction/end', 'compaction/prune',
  'tool-workflow/agent-end', 'tool/code-dispatch-start', 'tool/ptc-dispatch-start', 'session-log-deepseek/delivery-accepted',
  'subagent-name/bound', 'subagent/model-selection-policy', 'team/mode', 'image/offload', 'workspace/changes',
])

/** Everything so far is a copy. A turn that is still open was cut midway, and is this session's own from here. */
function endSeed(state: FoldState): void {
  state.inherited = state.current?.status === 'running' ? state.count - 1 : state.count
  state.early = { items: [], points: [] }
  if (state.title) state.title.by = 'inherited'
  state.label = undefined
}

const sessionEvents: Record<string, Handler> = {
  'turn/start': on(z.object({ turn: z.number() }), (state, { turn }, { time }) => {
    if (state.current?.status === 'running') state.current.status = 'interrupted'
    state.count++
    state.current = { turn, startedAt: time, status: 'running', model: state.model, stats: emptyStats(), files: [], writes: [], ...state.early }
    state.early = { items: [], points: [] }
  }),

  'step/start': on(z.unknown(), state => {
    const turn = ownTurn(state)
    if (turn) turn.stats.steps++
  }),

  'turn/end': on(
    z.object({ reason: z.object({ kind: z.string(), error: z.object({ message: z.string() }).optional().catch(undefined) }) }),
    (state, { reason }, { seq, time }) => {
      const turn = ownTurn(state)
      if (!turn) return
      turn.status = STATUS_OF_REASON.get(reason.kind) ?? 'interrupted'
      turn.error = reason.error && clipPoint(reason.error.message)
      turn.endSeq = seq
      turn.stats.durationMs = Math.max(0, time - turn.startedAt)
    },
  ),

  'session/title': on(z.object({ title: z.string(), source: z.object({ kind: z.string() }).optional() }), (state, { title, source }) => {
    state.title = { text: title, by: source?.kind === 'fallback' ? 'fallback' : 'chosen' }
  }),

  // Untagged, it marks a resume.
  'session/end-seed': on(z.object({ inherited: z.boolean().optional() }), (state, { inherited }) => {
    if (inherited) endSeed(state)
  }),
}

const HANDLERS = new Map(
  Object.entries({ ...sessionEvents, ...messageEvents, ...toolEvents, ...approvalEvents, ...delegationEvents, ...steeringEvents, ...oldEdgeEvents }),
)

export interface Fold {
  state: FoldState
  /** Takes the event on `line` of the log, counted from 1 at the header. */
  add(row: unknown, line: number): void
  /** The turns that this fold began or may have changed. They are the last of the session's `state.count`. */
  turns: FoldedTurn[]
}

export const startState = (header: Header): FoldState =>
  ({ header, inherited: 0, count: 0, updatedAt: header.createdAt, early: { items: [], points: [] } })

/** Folds events of either dialect into turns, going on from `state`, which it changes. */
export function createFold(state: FoldState): Fold {
  const turns = state.current ? [state.current] : []

  // Format 0 has no marker that always follows the seed, only the length in its header.
  function passSeed(nextSeq: number): void {
    if (state.pastSeed || state.header.seedLength === undefined || nextSeq < state.header.seedLength) return
    state.pastSeed = true
    endSeed(state)
  }

  function add(row: unknown, line: number): void {
    const event = eventSchema().safeParse(row).data
    if (!event) throw new Error(`the log is corrupt: line ${line} is not an event`)
    if (UNREAD_TYPES.includes(event.type)) return
    const { type, data, seq = line - 2, time = state.updatedAt } = event
    passSeed(seq)
    if (!SILENT.has(type)) {
      const replaces = typeof event.surfaceOp === 'object' && event.surfaceOp !== null
      if (!HANDLERS.get(type)?.(state, data, { seq, time, replaces })) {
        happenings(state).items.push({ kind: 'event', seq, type, text: clipDetail(JSON.stringify(data ?? null)) })
      }
      if (type === 'turn/start' || type === 'turn/end') state.updatedAt = Math.max(state.updatedAt, time)
      if (state.current && state.current !== turns.at(-1)) turns.push(state.current)
    }
    state.replacing = type === 'compaction/summary' || type === 'compaction/prune'
    passSeed(seq + 1)
  }

  return { state, add, turns }
}

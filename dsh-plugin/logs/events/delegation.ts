import * as z from 'zod'
import type { ToolCall } from '../../../shared-format/model.ts'
import { fromJson } from '../content.ts'
import { addPoint, clipPoint, type EventPlace, type FoldState, type Handler, happenings, on, pointsOf } from '../fold-state.ts'

const Task = z.object({ description: z.string().optional(), prompt: z.string().optional() })

export function delegate(state: FoldState, at: EventPlace, call: { callId: string; name: string; arguments: string }): void {
  if (call.name !== 'subagent' && call.name !== 'subagent_fork') return
  const task = fromJson(Task, call.arguments)
  addPoint(state, at, { kind: 'subagent', text: task?.description ?? task?.prompt ?? '', ref: call.callId })
}

export function settleDelegation(state: FoldState, call: ToolCall): void {
  const point = happenings(state).points.find(({ kind, ref }) => kind === 'subagent' && ref === call.callId)
  if (!point) return
  if (call.failed) point.outcome = 'failed'
  // Only a background subagent's result names it. From 0.2.2 that is not by its id, which the catalog has given.
  point.childId ??= /^started subagent (\S+)/.exec(call.result ?? '')?.[1]
}

/** Tasks and members are logged whole at each change; a turn shows where each ended up. */
function updateTeam(state: FoldState, at: EventPlace, point: { ref: string; text: string; outcome?: string; childId?: string }): void {
  const known = pointsOf(state, 'team').find(({ ref }) => ref === point.ref)
  if (known) Object.assign(known, point, { text: clipPoint(point.text) })
  else addPoint(state, at, { kind: 'team', ...point })
}

export const delegationEvents: Record<string, Handler> = {
  'subagent/descriptor': on(z.object({ label: z.string().optional() }), (state, { label }) => {
    state.label = label
    state.awaitsTask = true
  }),

  // The catalog has no call id, so it goes to the first waiting call with its label.
  'subagent/catalog': on(z.object({ childId: z.string(), label: z.string().optional() }), (state, { childId, label }) => {
    const waiting = pointsOf(state, 'subagent').filter(point => !point.childId && !point.outcome)
    const point = waiting.find(({ text }) => label === undefined || text === clipPoint(label))
    if (point) point.childId = childId
  }),

  'tool-workflow/run-start': on(z.object({ runId: z.string(), name: z.string() }), (state, { runId, name }, at) => {
    addPoint(state, at, { kind: 'workflow', text: name, ref: runId })
  }),

  'tool-workflow/run-end': on(z.object({ runId: z.string(), stopReason: z.string() }), (state, { runId, stopReason }) => {
    const point = pointsOf(state, 'workflow').find(({ ref }) => ref === runId)
    if (point) point.outcome = stopReason
  }),

  'tool-workflow/agent-start': on(z.object({ label: z.string().catch(''), childId: z.string() }), (state, { label, childId }, at) => {
    addPoint(state, at, { kind: 'subagent', text: label, childId })
  }),

  'team/task': on(z.object({ task: z.object({ id: z.string(), subject: z.string(), status: z.string() }) }), (state, { task }, at) => {
    updateTeam(state, at, { ref: `task ${task.id}`, text: task.subject, outcome: task.status })
  }),

  'team/member': on(z.object({ member: z.object({ id: z.string(), name: z.string() }) }), (state, { member }, at) => {
    updateTeam(state, at, { ref: `member ${member.id}`, text: member.name, childId: member.id })
  }),
}

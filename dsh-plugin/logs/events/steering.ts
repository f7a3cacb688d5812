import * as z from 'zod'
import { Content, textOf } from '../content.ts'
import { addPoint, clipPoint, type Handler, happenings, on, ownTurn } from '../fold-state.ts'

const Todos = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) })

/** Events that change how the model goes on: goals, plans, retries, compaction and the model itself. */
export const steeringEvents: Record<string, Handler> = {
  'llm/retry': on(z.object({ failure: z.object({ message: z.string() }).optional() }), (state, { failure }, at) => {
    addPoint(state, at, { kind: 'retry', text: failure?.message ?? '' })
  }),

  'goal/change': on(z.object({ operation: z.string(), goal: z.object({ objective: z.string() }).optional() }), (state, change, at) => {
    addPoint(state, at, { kind: 'goal', text: change.goal?.objective ?? '', outcome: change.operation })
  }),

  // Each write holds the whole list, so the turn's last says it all.
  'todo/write': on(Todos, (state, { todos }, at) => {
    const here = happenings(state)
    here.points = here.points.filter(({ kind }) => kind !== 'todo')
    const options = todos.map(({ content, status }) => ({ label: clipPoint(content), chosen: status === 'completed' }))
    addPoint(state, at, { kind: 'todo', text: `${options.filter(({ chosen }) => chosen).length}/${options.length}`, options })
  }),

  'plan/mode': on(z.object({ active: z.boolean() }), (state, { active }, at) => {
    addPoint(state, at, { kind: 'plan', text: '', outcome: active ? 'on' : 'off' })
  }),

  'compaction/summary': on(z.object({ summary: Content }), (state, { summary }, at) => {
    addPoint(state, at, { kind: 'compaction', text: textOf(summary) })
  }),

  // `request/header` also changes for other reasons, and `model/selection` may never be used.
  'request/context': on(z.object({ model: z.string() }), (state, { model }, at) => {
    if (state.model && state.model !== model) addPoint(state, at, { kind: 'model', text: `${state.model} → ${model}` })
    state.model = model
    const turn = ownTurn(state)
    if (turn?.status === 'running') turn.model = model
  }),
}

import * as z from 'zod'
import { fromJson } from '../content.ts'
import { addPoint, clipPoint, type EventPlace, type FoldState, type Handler, on, pointsOf } from '../fold-state.ts'

const Questions = z.object({
  questions: z.array(z.object({ id: z.string(), question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) })),
})

const Answers = z.object({
  answers: z.array(z.object({ id: z.string(), selected: z.array(z.string()).catch([]), custom: z.string().nullish() })),
})

/** Asking has no event of its own: it is a tool call, and the answer is that call's result. */
export function askQuestions(state: FoldState, at: EventPlace, callId: string, json: string): void {
  for (const { id, question, options } of fromJson(Questions, json)?.questions ?? []) {
    const offered = options.map(({ label }) => ({ label: clipPoint(label), chosen: false }))
    addPoint(state, at, { kind: 'question', text: question, options: offered, ref: `${callId} ${id}` })
  }
}

export function settleQuestions(state: FoldState, callId: string, result: string): void {
  const answers = fromJson(Answers, result)?.answers ?? []
  for (const point of pointsOf(state, 'question').filter(({ ref }) => ref?.startsWith(`${callId} `))) {
    const answer = answers.find(({ id }) => point.ref === `${callId} ${id}`)
    const chosen = [...(answer?.selected ?? []), ...(answer?.custom ? [answer.custom] : [])].map(clipPoint)
    const labels = new Set([...(point.options ?? []).map(({ label }) => label), ...chosen])
    point.options = [...labels].map(label => ({ label, chosen: chosen.includes(label) }))
    point.outcome = chosen.length > 0 ? 'answered' : 'unanswered'
  }
}

export const approvalEvents: Record<string, Handler> = {
  'approval/asked': on(z.object({ id: z.string(), toolName: z.string(), reason: z.string().optional() }), (state, asked, at) => {
    addPoint(state, at, { kind: 'approval', text: asked.reason ? `${asked.toolName} (${asked.reason})` : asked.toolName, ref: asked.id })
  }),

  'approval/decided': on(z.object({ id: z.string(), outcome: z.string() }), (state, { id, outcome }) => {
    const point = pointsOf(state, 'approval').findLast(({ ref }) => ref === id)
    if (point) point.outcome = outcome
  }),
}

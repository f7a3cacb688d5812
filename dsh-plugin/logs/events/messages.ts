import * as z from 'zod'
import { addUsage } from '../../../shared-format/stats.ts'
import { BRING_BACK_SOURCE, OLD_FRAME, producerOf } from '../bring-back.ts'
import { Content, textOf } from '../content.ts'
import { addPoint, clipDetail, type EventPlace, type FoldState, type Handler, happenings, on, ownTurn } from '../fold-state.ts'

const tokens = z.number().default(0).catch(0)

const Usage = z
  .object({ inputTokens: tokens, outputTokens: tokens, cacheReadTokens: tokens, cacheWriteTokens: tokens, reasoningTokens: tokens })
  .transform(usage => ({
    input: usage.inputTokens,
    output: usage.outputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite: usage.cacheWriteTokens,
    reasoning: usage.reasoningTokens,
  }))

const Message = z.object({
  id: z.string().optional(),
  content: Content,
  source: z.object({ kind: z.string(), plugin: z.string().optional(), model: z.string().optional() }).catch({ kind: 'unknown' }),
})

/** A replacement is a branch point unless it is routine: a compaction's own, or DSH refreshing what it injected. */
function noteReplacement(state: FoldState, at: EventPlace, text: string): void {
  if (at.replaces && !state.replacing) addPoint(state, at, { kind: 'replace', text })
}

const instruction = (source: string): Handler =>
  on(z.object({ message: Message }), (state, { message }, { seq }) => {
    happenings(state).items.push({ kind: 'injection', seq, source, text: clipDetail(textOf(message.content)) })
  })

export const messageEvents: Record<string, Handler> = {
  'user/message': on(Message, (state, { id, content, source }, at) => {
    const turn = ownTurn(state)
    const text = textOf(content)
    if (turn?.status === 'running') turn.firstMessageId ??= id
    const producer = producerOf(source)
    if (producer === BRING_BACK_SOURCE || (source.kind === 'user' && OLD_FRAME.test(text))) {
      // The first block of Grove's own only tells the model what the rest is.
      const body = producer === BRING_BACK_SOURCE ? textOf(content.slice(1)) : ''
      happenings(state).items.push({ kind: 'bring-back', seq: at.seq, text: body || text, id })
      return
    }
    // From 0.2.3 a subagent's task is a message from its parent, whose first block names the sender.
    const isTask = state.awaitsTask && source.kind === 'agent-message'
    if (turn && (source.kind === 'user' || isTask)) {
      state.awaitsTask = undefined
      noteReplacement(state, at, text)
      turn.stats.messages++
      turn.items.push({ kind: 'prompt', seq: at.seq, text: (isTask && textOf(content.slice(1))) || text })
      return
    }
    if (!/compact|system-prompt|context/.test(producer)) noteReplacement(state, at, text)
    happenings(state).items.push({ kind: 'injection', seq: at.seq, source: producer, text: clipDetail(text) })
  }),

  'assistant/message': on(z.object({ message: Message, usage: Usage.nullish() }), (state, { message, usage }, at) => {
    const turn = ownTurn(state)
    if (!turn) return
    const text = textOf(message.content)
    const reasoning = message.content.flatMap(block => (block.type === 'reasoning' && block.text ? [block.text] : [])).join('\n\n')
    noteReplacement(state, at, text)
    turn.stats.messages++
    turn.model = message.source.model ?? turn.model
    if (usage) addUsage(turn.stats.usage, usage)
    if (text || reasoning) turn.items.push({ kind: 'assistant', seq: at.seq, text, reasoning })
  }),

  'system/message': instruction('system'),
  'developer/message': instruction('developer'),
}

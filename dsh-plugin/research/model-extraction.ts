import { randomUUID } from 'node:crypto'
import * as z from 'zod'
import { answerOf, promptsOf } from '../../shared-format/levels.ts'
import type { Item, Turn } from '../../shared-format/model.ts'
import { noteIdeas, reasoningOf } from '../../shared-format/research/extract.ts'
import { type Idea, IDEA_KINDS, IDEAS_PER_TURN } from '../../shared-format/research/ideas.ts'
import { LIMITS } from '../../shared-format/research/model.ts'
import { plainLine } from '../../shared-format/safe-text/line.ts'
import { clip, redact } from '../../shared-format/safe-text/redact.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import type { Host } from '../actions/host.ts'
import { fromJson } from '../logs/content.ts'
import type { Session } from '../logs/summary.ts'
import { causeOf } from '../problems.ts'
import { type OnExtracted, shelfOf } from './extraction.ts'
import { storeOf } from './store.ts'

const SENT_CHARS = { prompt: 2000, reasoning: 7000, answer: 3000 }
/** With less reasoning and answer than this, a turn is not worth a call. */
const LEAST_CHARS = 200
const MAX_TOKENS = 4000
const TIMEOUT_MS = 60_000

const Reply = z.array(z.object({ kind: z.enum(IDEA_KINDS), title: z.string().trim().min(1) }).optional().catch(undefined))

function ideasOf(reply: string): Idea[] {
  const list = fromJson(Reply, reply.slice(reply.indexOf('['), reply.lastIndexOf(']') + 1))
  if (!list) throw new Error('the model did not answer with a JSON list')
  return list.flatMap(idea => (idea ? [{ kind: idea.kind, title: plainLine(idea.title, LIMITS.title) }] : [])).slice(0, IDEAS_PER_TURN)
}

/** Asks each conversation's own model for a turn's ideas, one call at a time. It never goes back over turns from before it was turned on. */
export function modelExtraction({ grove, dsh }: Host): OnExtracted {
  const store = storeOf(grove)
  const isOn = (): boolean => {
    const { research } = grove.configuration().settings
    return research.enabled && research.modelExtraction
  }
  let lastOffAt = Date.now()
  let queue = Promise.resolve()
  // No status comes while the sync holds back for a busy DSH.
  for (const event of ['trees', 'status'] as const) grove.events.on(event, () => (lastOffAt = isOn() ? lastOffAt : Date.now()))

  async function extract({ header: { id, cwd } }: Session, { turn }: Turn, items: Item[]): Promise<void> {
    const [reasoning, answer] = [reasoningOf(items), answerOf(items)]
    if (!isOn() || reasoning.length + answer.length < LEAST_CHARS) return
    const { language } = grove.configuration()
    const sent = {
      prompt: redact(clip(promptsOf(items).join('\n'), SENT_CHARS.prompt)),
      reasoning: redact(reasoning).slice(-SENT_CHARS.reasoning),
      answer: redact(clip(answer, SENT_CHARS.answer)),
    }
    const prompt = grove.configuration().templates('research-ideas', { turn: JSON.stringify(sent), kinds: IDEA_KINDS.join(', '), most: IDEAS_PER_TURN })
    const reply = await dsh.callModel({ callId: randomUUID(), sessionId: id, prompt, inContext: false, maxTokens: MAX_TOKENS, timeoutMs: TIMEOUT_MS })
    if ('failure' in reply) throw new Error(reply.detail ?? reply.failure)
    if (!isOn()) return
    store.write(cwd, { by: 'model', action: 'extract', source: { session: id, turn }, words: researchWords[language] }, draft => {
      const { goal, topic } = shelfOf(draft.graph, store.marksOf(id))
      noteIdeas(draft, ideasOf(reply.text), items, topic ?? goal)
    })
  }

  return (session, turn, items) => {
    if (!isOn() || turn.startedAt + turn.stats.durationMs < lastOffAt) return
    const words = researchWords[grove.configuration().language]
    queue = queue.then(() => extract(session, turn, items)).catch((error: unknown) => console.error(`grove: ${words.errors.modelExtraction(redact(causeOf(error)))}`))
  }
}

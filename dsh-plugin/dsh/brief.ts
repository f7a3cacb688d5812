import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'

const SOURCE = 'grove-research'
/** A turn never waits longer than this for its brief. */
const PATIENCE_MS = 3000
const PROMPT_CHARS = 2000

interface Message {
  content: { text?: string }[]
  source: { kind: string }
}

interface Step {
  agent: { session: { id: string; header: { cwd?: string; version: number } } }
  step: number
  signal: AbortSignal
}

type Decision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

export type Briefer = (about: { sessionId: string; workspace: string; prompt: string }, signal: AbortSignal) => Promise<string | undefined>

/** Adds a message after the prompt of each turn for which `briefFor` has one. Earlier messages stay as they are. Returns the undo. */
export function injectBriefs(ctx: Context, briefFor: Briefer): () => void {
  const on = ctx.on.bind(ctx) as (name: string, listener: (step: Step, next: () => Promise<Decision>) => Promise<Decision>, options: object) => () => void
  return on('agent/pre-step', async ({ agent: { session: { id, header } }, step, signal }, next) => {
    const decision = await next()
    // A first step with no message is no step, and a brief must not make it one.
    if (decision.kind === 'reject' || step !== 1 || decision.messages.length === 0) return decision
    const prompt = decision.messages.flatMap(({ source, content }) => (source.kind === 'user' ? content.map(({ text }) => text) : [])).join('\n')
    const impatient = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)])
    const text = await Promise.race([
      briefFor({ sessionId: id, workspace: header.cwd ?? '', prompt: prompt.slice(0, PROMPT_CHARS) }, impatient).catch(() => undefined),
      new Promise<void>(done => impatient.addEventListener('abort', () => done())),
    ])
    if (!text) return decision
    // Only format 0 has `plugin` sources.
    const source = header.version === 0 ? { kind: 'plugin', plugin: SOURCE } : { kind: `plugin:${SOURCE}` }
    const message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { ...source, form: 'recall' } }
    return { ...decision, messages: [...decision.messages, message] }
  }, { global: true })
}

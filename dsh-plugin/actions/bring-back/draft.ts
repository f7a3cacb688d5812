import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { safeLine } from '../../../shared-format/safe-text/line.ts'
import { clip, redact } from '../../../shared-format/safe-text/redact.ts'
import { bringBackWords } from '../../../shared-format/words/bring-back.ts'
import type { Caller, Host } from '../host.ts'
import { ownerOf } from '../owner.ts'
import { asData, complete, modelError, recipientOf } from './model-call.ts'
import { type End, type Ends, endsOf, newsFor } from './news.ts'

/** Enough of a message for the model to find it again. */
const LANDMARK_CHARS = 400

export async function planBringBack(host: Host, ends: Ends, caller: Caller): Promise<Output<'bring-back/plan'>> {
  const { sources, target } = await endsOf(host, ends, caller)
  return {
    target: { sessionId: target.id, title: target.title },
    sources: await Promise.all(sources.map(async source =>
      ({ sessionId: source.id, title: source.title, newTurns: newsFor(host, target, source).fresh.length, ...(await recipientOf(host, caller, source.id)) }))),
  }
}

async function instructionFor(host: Host, caller: Caller, target: End, source: End, focus: string): Promise<string> {
  if (await (await ownerOf(host, caller, source.id)).isBusy(source.id)) throw modelError(caller, 'source-busy')
  const all = source.session.turns
  const { sinceFork, fresh } = newsFor(host, target, source)
  // Whoever asks again when nothing has happened since wants the same ground covered anew.
  const turns = fresh.length > 0 ? fresh : sinceFork
  const [first] = turns
  if (!first) throw new RouteError(409, 'nothing-new', bringBackWords[caller.language].nothingNew(source.title))
  const shared = turns.length === all.length ? 'nothing' : turns.length === sinceFork.length ? 'fork' : 'bring-back'
  const messages = host.grove.cache.items(first).filter(item => item.kind === 'prompt' || item.kind === 'bring-back' || item.kind === 'assistant')
  const opening = messages.find(({ kind }) => kind === 'prompt') ?? messages.find(({ text }) => text)
  const data = asData({ target: target.title, newPartBeginsWith: shared === 'nothing' ? undefined : clip(opening?.text ?? '', LANDMARK_CHARS) })
  return host.grove.configuration().templates('bring-back-draft', { data, focus, shared, newTurns: turns.length })
}

/** A redacted hand-over, with a section for each source if there are several. Nothing is stored and no log changes. */
export async function draftBringBack(host: Host, input: Parsed<'bring-back/draft'>, caller: Caller): Promise<Output<'bring-back/draft'>> {
  const { sources, target } = await endsOf(host, input, caller)
  // Every source is checked before any call is paid for, and one failure stops the other calls.
  const asks = await Promise.all(sources.map(async source => ({ source, prompt: await instructionFor(host, caller, target, source, input.focus?.trim() ?? '') })))
  const over = new AbortController()
  const signal = AbortSignal.any([caller.signal, over.signal])
  const sections = await Promise.all(asks.map(async ({ source, prompt }) => {
    const text = await complete(host, { ...caller, signal }, source.id, prompt, { inContext: true })
    return sources.length > 1 ? `# ${safeLine(source.title)}\n\n${text}` : text
  })).finally(() => over.abort())
  return { text: redact(sections.join('\n\n')), through: Object.fromEntries(sources.map(({ id, session }) => [id, session.turns.at(-1)?.turn ?? 0])) }
}

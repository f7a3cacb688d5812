import { randomUUID } from 'node:crypto'
import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import type { Return } from '../../../shared-format/model.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { bringBackWords } from '../../../shared-format/words/bring-back.ts'
import { annotate } from '../annotate.ts'
import type { Caller, Host } from '../host.ts'
import { findBranch, freshSession } from '../locate.ts'
import { once } from '../once.ts'
import { accepted } from '../outcome.ts'
import { ownerOf } from '../owner.ts'
import { guardPrompt } from '../prompt-guard.ts'
import { endsOf } from './news.ts'

type Sent = Output<'bring-back/send'>

/** At both ends. Done twice, it adds nothing. */
async function recordReturns(host: Host, returns: readonly Return[]): Promise<void> {
  await Promise.all(returns.flatMap(sent => [sent.source, sent.target].map(id => annotate(host, id, stored => {
    const others = (stored.returns ?? []).filter(({ message, source }) => message !== sent.message || source !== sent.source)
    return { ...stored, returns: [...others, sent] }
  }))))
}

/** Delivers `text` as it is, and records a return edge from each source. */
export function sendBringBack(host: Host, input: Parsed<'bring-back/send'>, caller: Caller): Promise<Sent> {
  const { targetId, text, reply, through = {} } = input
  const { language } = caller

  async function send(record: (returns: Return[]) => void): Promise<Sent> {
    const { sources, target } = await endsOf(host, input, caller)
    await guardPrompt(host, caller, targetId)
    // DSH 0.2 would take the message from the queue and then drop it.
    if (reply && findBranch(host, targetId)?.branch.archived) throw new RouteError(409, 'target-archived', bringBackWords[language].archivedTarget)
    const owner = await ownerOf(host, caller, targetId)
    const message = randomUUID()
    const returns = sources.map(({ id, session }): Return => {
      const finished = session.turns.findLast(({ status }) => status !== 'running')?.turn ?? 0
      return { source: id, through: Math.min(through[id] ?? finished, finished), target: targetId, after: target.session.turns.at(-1)?.turn ?? 0, at: Date.now(), message }
    })
    const frame = host.grove.configuration().templates('bring-back-frame', { sources: sources.map(({ title }) => JSON.stringify(title)), language, reply })

    record(returns)
    accepted(await owner.deliver(targetId, { id: message, frame: `${frame}\n\n`, text, reply }), caller)
    await owner.flush(targetId)
    await recordReturns(host, returns)
    return { sessionId: targetId }
  }

  async function reconcile(returns: Return[]): Promise<Sent | undefined> {
    const { turns } = await freshSession(host, targetId, caller)
    if (!turns.some(({ bringBacks }) => bringBacks?.includes(returns[0]?.message ?? ''))) return undefined
    await recordReturns(host, returns)
    return { sessionId: targetId }
  }

  return once(host, caller, 'bring-back/send', input, send, reconcile)
}

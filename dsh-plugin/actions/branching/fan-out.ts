import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import { causeOf } from '../../problems.ts'
import type { Caller, Host } from '../host.ts'
import { once } from '../once.ts'
import { checkCut, unsentError } from './fork.ts'
import { type Attempt, grow, type Grown, recover, type Shoot } from './grow.ts'

type Entry = Output<'fan-out'>['branches'][number]

interface Progress {
  done: Entry[]
  /** At the prompt after those. */
  attempt: Attempt
}

export function fanOut(host: Host, caller: Caller, input: Parsed<'fan-out'>): Promise<Output<'fan-out'>> {
  const { requestId, sessionId: source, turn } = input
  const words = branchingWords[caller.language]
  const shoots = input.prompts.map((prompt, n): Shoot => ({ kind: 'fork', source, turn, prompt, requestId: `${requestId}:${n}` }))
  const failed = ({ code, message }: { code: string; message: string }): Entry => ({ error: { code, message } })
  const unknown = (cause: string): Entry => failed({ code: 'outcome-unknown', message: words.outcomeUnknown(cause) })
  const entryOf = (grown: Grown): Entry => (grown.unsent ? failed(unsentError(grown, caller)) : grown)

  return once<Output<'fan-out'>, Progress>(host, caller, 'fan-out', input, async record => {
    await checkCut(host, caller, source, turn, true)
    const done: Entry[] = []
    for (const shoot of shoots) {
      done.push(await grow(host, caller, shoot, attempt => record({ done, attempt }))
        .then(entryOf, (error: unknown) => (error instanceof RouteError ? failed(error) : unknown(causeOf(error)))))
    }
    return { branches: done, notice: words.filesNotRewound }
  }, async progress => {
    const [interrupted, ...untried] = shoots.slice(progress.done.length)
    const grown = interrupted && (await recover(host, caller, interrupted, progress.attempt))
    const rest = untried.map(() => failed({ code: 'not-started', message: words.stoppedMidway }))
    return { branches: [...progress.done, grown ? entryOf(grown) : unknown(words.interrupted), ...rest], notice: words.filesNotRewound }
  })
}

import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import { routeWords } from '../../../shared-format/words/routes.ts'
import type { Caller, Host } from '../host.ts'
import { freshSession } from '../locate.ts'
import { once } from '../once.ts'
import { guardPrompt } from '../prompt-guard.ts'
import { type Attempt, grow, type Grown, recover, type Shoot } from './grow.ts'

/** Refuses unless the session can be forked at `turn`, and that fork prompted if it is going to be. */
export async function checkCut(host: Host, caller: Caller, sessionId: string, turn: number, isPrompted: boolean): Promise<void> {
  const found = (await freshSession(host, sessionId, caller)).turns.find(other => other.turn === turn)
  if (turn > 0 && !found) throw new RouteError(404, 'turn-not-found', routeWords[caller.language].noTurn(turn))
  // A turn that a crash left open has no end in its log either, but DSH closes that one when it reads it.
  if (found?.status === 'running' && (await host.dsh.isLoaded(sessionId))) {
    throw new RouteError(409, 'turn-running', branchingWords[caller.language].turnRunning(turn))
  }
  if (isPrompted) await guardPrompt(host, caller, sessionId, turn)
}

export const unsentError = ({ title, unsent = '' }: Grown, { language }: Caller): RouteError =>
  new RouteError(502, 'prompt-not-sent', branchingWords[language].promptNotSent(title, unsent))

export async function fork(host: Host, caller: Caller, input: Parsed<'fork'>): Promise<Output<'fork'>> {
  const { sessionId: source, turn, prompt } = input
  const shoot: Shoot = { ...input, kind: 'fork', source }
  const grown = await once<Grown, Attempt>(host, caller, 'fork', input, async record => {
    await checkCut(host, caller, source, turn, prompt !== undefined)
    return grow(host, caller, shoot, record)
  }, attempt => recover(host, caller, shoot, attempt))
  // Outside the journal, so that a repeat hears the same and makes no second branch.
  if (grown.unsent) throw unsentError(grown, caller)
  const words = branchingWords[caller.language]
  const notice = turn === 0 && prompt === undefined ? `${words.filesNotRewound} ${words.blankHidden}` : words.filesNotRewound
  return { sessionId: grown.sessionId, title: grown.title, notice }
}

export function clone(host: Host, caller: Caller, input: Parsed<'clone'>): Promise<Output<'clone'>> {
  const shootAt = (turn: number): Shoot => ({ ...input, kind: 'clone', source: input.sessionId, turn })
  return once<Grown, Attempt & { turn: number }>(host, caller, 'clone', input, async record => {
    const turn = (await freshSession(host, input.sessionId, caller)).turns.findLast(({ status }) => status !== 'running')?.turn
    if (turn === undefined) throw new RouteError(409, 'session-empty', branchingWords[caller.language].nothingToClone)
    return grow(host, caller, shootAt(turn), attempt => record({ ...attempt, turn }))
  }, attempt => recover(host, caller, shootAt(attempt.turn), attempt))
}

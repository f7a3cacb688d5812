import { randomUUID } from 'node:crypto'
import { plainLine } from '../../../shared-format/safe-text/line.ts'
import { agentWords } from '../../../shared-format/words/agent.ts'
import { clone, fork } from '../branching/fork.ts'
import type { Caller, Host } from '../host.ts'
import { freshSession } from '../locate.ts'
import { firstWord, usageError } from './text.ts'

const TURNS_LISTED = 20
const PROMPT_COLUMNS = 70

/** The turn is never optional, or a prompt that starts with a number would fork at the wrong place. Alone, it lists the turns. */
export async function forkCommand(host: Host, caller: Caller, sessionId: string, command: string, line: string): Promise<string> {
  const words = agentWords[caller.language]
  const finished = (await freshSession(host, sessionId, caller)).turns.filter(({ status }) => status !== 'running')
  const [at, prompt] = firstWord(line)
  if (at === '') {
    return [
      words.usage(command, words.forkHint),
      ...(finished.length > TURNS_LISTED ? [words.earlierTurns(finished.length - TURNS_LISTED)] : []),
      ...finished.slice(-TURNS_LISTED).map(({ turn, prompts, answer }) => `${turn}. ${plainLine(prompts[0] ?? answer, PROMPT_COLUMNS)}`),
    ].join('\n')
  }
  if (!/^(\d{1,9}|last)$/.test(at)) throw usageError(command, words.forkHint, caller)
  const turn = at === 'last' ? (finished.at(-1)?.turn ?? 0) : Number(at)
  const { title, notice } = await fork(host, caller, { requestId: randomUUID(), sessionId, turn, prompt: prompt || undefined })
  return [words.forked(title, turn), prompt && words.promptSent, notice].filter(Boolean).join(' ')
}

export async function cloneCommand(host: Host, caller: Caller, sessionId: string, _: string, line: string): Promise<string> {
  return agentWords[caller.language].cloned((await clone(host, caller, { requestId: randomUUID(), sessionId, title: line || undefined })).title)
}

import { groupBy } from '../../shared-format/group.ts'
import { hash } from '../../shared-format/hash.ts'
import { answerOf, promptsOf } from '../../shared-format/levels.ts'
import type { Turn } from '../../shared-format/model.ts'
import { gist, promptLine } from '../../shared-format/safe-text/line.ts'
import type { FoldedTurn, FoldState } from './fold-state.ts'

const PROMPT_COLUMNS = 200
const ANSWER_COLUMNS = 280

type Outset = Pick<FoldState, 'header' | 'title' | 'label' | 'oldEdge' | 'inherited' | 'updatedAt'>

/** A session as its log describes it, before anything is known of its relatives. */
export interface Session extends Outset {
  /** One for each `turn/start`, inherited ones first. They may have to be parsed, so what goes over all sessions uses the fields below. */
  readonly turns: Turn[]
  keys: string[]
  isRunning: boolean
  /** The number of the newest turn that it has run to an end, or 0. */
  lastEnded: number
}

/** A bring-back that was added as context, during the turn or after it, did not start it. */
function triggerOf({ items, endSeq = Infinity }: FoldedTurn): string | undefined {
  const firstReply = items.find(({ kind }) => kind === 'assistant' || kind === 'tool')?.seq ?? endSeq
  if (items.some(({ kind, seq }) => kind === 'bring-back' && seq < firstReply)) return 'bring-back'
  return items.filter(item => item.kind === 'injection').find(item => item.source !== 'system' && item.source !== 'developer')?.source
}

export function summarise(session: string, folded: FoldedTurn): Turn {
  const { turn, status, error, startedAt, endSeq, model, stats, files, items, points } = folded
  const asked = promptsOf(items)
  const prompts = asked.map(text => promptLine(text, PROMPT_COLUMNS))
  const calls = groupBy(items.filter(item => item.kind === 'tool'), call => call.name)
  // A turn cut midway starts like its source's, so it is known by where it was cut as well.
  const cut = status === 'forked' ? `${stats.durationMs} ${stats.messages} ${stats.toolCalls}` : ''
  const key = hash(turn, startedAt, folded.firstMessageId ?? '', asked[0]?.slice(0, 200) ?? '', cut)
  const bringBacks = items.flatMap(item => (item.kind === 'bring-back' ? (item.id ?? []) : []))
  const progress = status === 'running' ? prompts.length + bringBacks.length : items.length
  return {
    session, turn, key, status, error, startedAt, endSeq, prompts, model, stats, files, points,
    revision: hash(key, status, progress, JSON.stringify(points)),
    answer: gist(answerOf(items), ANSWER_COLUMNS),
    trigger: prompts.length > 0 ? undefined : triggerOf(folded),
    ...(bringBacks.length > 0 && { bringBacks }),
    tools: [...calls].map(([name, list]): [string, number] => [name, list.length]).sort((a, b) => b[1] - a[1]),
  }
}

export function sessionOf({ header, title, label, oldEdge, inherited, updatedAt }: Outset, turns: Turn[]): Session {
  return {
    header, title, label, oldEdge, inherited, updatedAt, turns,
    keys: turns.map(({ key }) => key),
    isRunning: turns.at(-1)?.status === 'running',
    lastEnded: turns.findLast(({ status }, n) => n >= inherited && status !== 'running')?.turn ?? 0,
  }
}

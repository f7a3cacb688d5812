import type { BranchPoint, BranchState, Stats, Turn, Usage } from './model.ts'

export function emptyStats(): Stats {
  return { messages: 0, steps: 0, toolCalls: 0, durationMs: 0, usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 } }
}

export function addUsage(total: Usage, more: Usage): void {
  total.input += more.input
  total.output += more.output
  total.cacheRead += more.cacheRead
  total.cacheWrite += more.cacheWrite
  total.reasoning += more.reasoning
}

export function sumStats(parts: readonly { stats: Stats }[]): Stats {
  const total = emptyStats()
  for (const { stats } of parts) {
    total.messages += stats.messages
    total.steps += stats.steps
    total.toolCalls += stats.toolCalls
    total.durationMs += stats.durationMs
    addUsage(total.usage, stats.usage)
  }
  return total
}

/** A turn cut midway by a fork holds only copies of work that its source already counts. */
export const statsOfTurns = (turns: readonly Turn[]): Stats => sumStats(turns.filter(turn => turn.status !== 'forked'))

const allInput = (usage: Usage): number => usage.input + usage.cacheRead + usage.cacheWrite

export const totalTokens = (usage: Usage): number => allInput(usage) + usage.output

/** The share of all input that was read from the cache, from 0 to 1. */
export const cacheHitRate = (usage: Usage): number => (allInput(usage) === 0 ? 0 : usage.cacheRead / allInput(usage))

/** The question or approval that a running turn is stopped at. */
export function awaited(turn: Turn): BranchPoint | undefined {
  if (turn.status !== 'running') return undefined
  return turn.points.find(point => (point.kind === 'question' || point.kind === 'approval') && point.outcome === undefined)
}

export function stateOf(turn: Turn | undefined): BranchState {
  if (!turn) return 'empty'
  return awaited(turn) ? 'waiting' : turn.status
}

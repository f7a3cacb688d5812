import type { Branch, Tree, Turn } from '../model.ts'
import { indexOf, TURNS_PER_PART } from '../tree.ts'

/** Beyond this many cards, Obsidian's canvas gets slow. */
const CARD_BUDGET = 300
const SHORTEST_RUN = 3
const OPEN_TAIL = 3

/**
 * The turns to draw as one card, each mapped to its run: the oldest first, until the canvas is within its budget.
 * Runs end where a note's parts do, so that they keep their ids as the branch grows.
 */
export function foldRuns(tree: Tree, isKept: (branch: Branch, turn: Turn) => boolean): Map<Turn, Turn[]> {
  const folds = new Map<Turn, Turn[]>()
  const drawn = tree.branches.filter(({ kind }) => kind !== 'subagent')
  let excess = tree.branches.length + drawn.reduce((sum, { turns }) => sum + turns.length, 0) - CARD_BUDGET
  if (excess <= 0) return folds

  const runs: Turn[][] = []
  for (const branch of drawn) {
    let run: Turn[] = []
    for (const turn of branch.turns.slice(1, -OPEN_TAIL)) {
      const stays = isKept(branch, turn) || indexOf(tree).leaving(branch.id, turn.turn).length > 0
      if (!stays && run.push(turn) === SHORTEST_RUN) runs.push(run)
      if (stays || turn.turn % TURNS_PER_PART === 0) run = []
    }
  }
  for (const run of runs.sort((a, b) => (a[0]?.startedAt ?? 0) - (b[0]?.startedAt ?? 0))) {
    if (excess <= 0) break
    excess -= run.length - 1
    for (const turn of run) folds.set(turn, run)
  }
  return folds
}

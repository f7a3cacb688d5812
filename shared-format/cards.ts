import type { BranchCard, TreeCard } from './contract/reading.ts'
import type { Branch, Tree } from './model.ts'

export function branchCard({ turns, ...branch }: Branch): BranchCard {
  return {
    ...branch,
    turnCount: turns.length,
    lastTurn: turns.at(-1)?.turn ?? (branch.parent ?? branch.clonedFrom)?.turn ?? 0,
    opening: turns.find(({ prompts }) => prompts[0])?.prompts[0] ?? '',
    answer: turns.findLast(({ answer }) => answer)?.answer ?? '',
  }
}

export const treeCard = (tree: Tree): TreeCard => ({ ...tree, branches: tree.branches.map(branchCard) })

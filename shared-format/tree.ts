import { groupBy } from './group.ts'
import type { Branch, Tree } from './model.ts'

/** Look-ups over one tree. */
export interface TreeIndex {
  branch(id: string): Branch | undefined
  /** The branches that hang directly under the tree's title. */
  roots: Branch[]
  /** The forks and subagents that leave branch `id` after `turn`. */
  leaving(id: string, turn: number): Branch[]
}

const indexes = new WeakMap<Tree, TreeIndex>()

export function indexOf(tree: Tree): TreeIndex {
  let index = indexes.get(tree)
  if (!index) {
    const byId = new Map(tree.branches.map(branch => [branch.id, branch]))
    const byParent = groupBy(tree.branches, ({ parent }) => parent?.id)
    const byTurn = new Map([...byParent].map(([id, children]) => [id, groupBy(children, ({ parent }) => parent?.turn)]))
    index = { branch: id => byId.get(id), roots: byParent.get(undefined) ?? [], leaving: (id, turn) => byTurn.get(id)?.get(turn) ?? [] }
    indexes.set(tree, index)
  }
  return index
}

export const isBranched = (tree: Tree): boolean => tree.branches.filter(branch => branch.kind !== 'subagent').length > 1

export const countTurns = (tree: Tree): number => tree.branches.reduce((sum, branch) => sum + branch.turns.length, 0)

/** Notes come in fixed parts, so that a new turn rewrites one small file and an anchor never changes its file. */
export const TURNS_PER_PART = 50

/** The part of the branch's note that holds `turn`, from 1. */
export function partOf(branch: Branch, turn: number): number {
  const first = branch.turns[0]?.turn ?? turn
  return Math.max(0, Math.floor((turn - 1) / TURNS_PER_PART) - Math.floor((first - 1) / TURNS_PER_PART)) + 1
}

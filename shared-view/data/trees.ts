import type { Call } from '../../shared-format/contract/index.ts'
import type { Changes, TreeCard, TreeChange } from '../../shared-format/contract/reading.ts'
import { groupBy } from '../../shared-format/group.ts'
import type { Branch, Tree, Turn } from '../../shared-format/model.ts'
import { indexOf } from '../../shared-format/tree.ts'
import { type Live, useLive } from './changes.ts'

export interface Forest {
  workspace: string
  trees: TreeCard[]
}

export interface ForestAddress {
  workspace?: string
  sessionId?: string
}

const PAGE = 1000

export const hasBranch = (tree: { branches: readonly { id: string }[] }, sessionId: string | undefined): boolean =>
  tree.branches.some(({ id }) => id === sessionId)

export async function loadForest(call: Call, address: ForestAddress, signal?: AbortSignal): Promise<Forest> {
  let page = await call('forest', { ...address, limit: PAGE }, signal)
  const { workspace } = page
  const trees = [...page.trees]
  while (page.next !== undefined) {
    page = await call('forest', { ...address, workspace, offset: page.next, limit: PAGE }, signal)
    trees.push(...page.trees)
  }
  // A tree that changes between two pages can be on both.
  return { workspace, trees: [...new Map(trees.map(tree => [tree.id, tree])).values()] }
}

/** Trees keep their places while the user looks at them. New ones come after the first. */
export function updateForest(forest: Forest, { trees, removed }: Changes): Forest | undefined {
  if (forest.trees.length === 0 && trees.length > 0) return undefined
  const changed = new Map(trees.filter(({ card }) => card.workspace === forest.workspace).map(({ card }) => [card.id, card]))
  if (changed.size === 0 && removed.length === 0) return forest
  const known = new Set(forest.trees.map(({ id }) => id))
  const kept = forest.trees.filter(({ id }) => !removed.includes(id)).map(tree => changed.get(tree.id) ?? tree)
  return { ...forest, trees: kept.toSpliced(1, 0, ...[...changed.values()].filter(({ id }) => !known.has(id))) }
}

/** `undefined` if the change does not add up with what is known, as when turns pass to another branch. */
function applyChange(tree: Tree, { card, turns }: TreeChange): Tree | undefined {
  const changed = groupBy(turns, ({ branch }) => branch)
  const branches = card.branches.map((branch): Branch => {
    const all = [...indexOf(tree).branch(branch.id)?.turns ?? [], ...changed.get(branch.id)?.map(({ turn }) => turn) ?? []]
    return { ...branch, turns: [...new Map(all.map(turn => [turn.turn, turn])).values()].sort((a, b) => a.turn - b.turn) }
  })
  return branches.every((branch, index) => branch.turns.length === card.branches[index]?.turnCount) ? { ...card, branches } : undefined
}

export function updateTree(tree: Tree, { trees, removed }: Changes): Tree | undefined {
  if (removed.includes(tree.id)) return undefined
  const change = trees.find(({ card }) => card.id === tree.id)
  return change ? applyChange(tree, change) : tree
}

export const useForest = (call: Call, address: ForestAddress | undefined): Live<Forest> =>
  useLive(call, address && JSON.stringify(address), signal => loadForest(call, address ?? {}, signal), updateForest)

export const useTree = (call: Call, sessionId: string | undefined): Live<Tree> =>
  useLive(call, sessionId, async signal => (await call('tree', { sessionId: sessionId ?? '' }, signal)).tree, updateTree)

/** A conversation as its user sees it: the turns that it inherits, then its own. A subagent starts afresh. */
export function turnsTo(tree: Tree, sessionId: string): { branch: Branch; turn: Turn }[] {
  const parts: { branch: Branch; turn: Turn }[][] = []
  let through = Infinity
  for (let next = indexOf(tree).branch(sessionId); next;) {
    const branch: Branch = next
    parts.push(branch.turns.filter(({ turn }) => turn <= through).map(turn => ({ branch, turn })))
    through = branch.parent?.turn ?? 0
    next = branch.kind === 'subagent' ? undefined : indexOf(tree).branch(branch.parent?.id ?? '')
  }
  return parts.reverse().flat()
}

import type { Branch, Tree, Turn } from '../../../shared-format/model.ts'
import { indexOf } from '../../../shared-format/tree.ts'
import type { Forest } from '../../forest/forest.ts'
import type { Host } from '../host.ts'
import { findBranch } from '../locate.ts'

export const allTrees = (forest: Forest): Tree[] => forest.treeIds().flatMap(id => forest.tree(id) ?? [])

export const newestFirst = (trees: readonly Tree[]): Tree[] => trees.toSorted((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1))

/** Within its tree. `ancestors` from the root down. */
export function lineageOf(tree: Tree, branch: Branch): { ancestors: Branch[]; descendants: Branch[] } {
  const line = new Set([branch])
  for (const { parent } of line) line.add(indexOf(tree).branch(parent?.id ?? '') ?? branch)
  const below = new Set([branch.id])
  const descendants = tree.branches.filter(({ id, parent }) => parent && below.has(parent.id) && below.add(id))
  return { ancestors: [...line].slice(1).reverse(), descendants }
}

/** Every turn of the conversation, inherited ones first, each as the branch that draws it has it. */
export function historyOf(host: Pick<Host, 'grove'>, branch: Branch): { turn: Turn; note?: string }[] {
  const line = new Set([branch])
  for (const { parent, clonedFrom } of line) line.add(findBranch(host, (parent ?? clonedFrom)?.id ?? '')?.branch ?? branch)
  const drawn = new Map([...line].flatMap(({ turns, turnNotes }) => turns.map(turn => [turn.key, { turn, note: turnNotes[turn.turn] }])))
  return (host.grove.library.sessions.get(branch.id)?.turns ?? []).map(turn => drawn.get(turn.key) ?? { turn: { ...turn, session: '' } })
}

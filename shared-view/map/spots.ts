import { branchCard } from '../../shared-format/cards.ts'
import type { BranchCard, TreeCard } from '../../shared-format/contract/reading.ts'
import type { Tree, Turn } from '../../shared-format/model.ts'
import { hasBranch } from '../data/trees.ts'
import type { Link } from '../surface/edges.ts'
import type { TidyNode, TidyOptions } from '../surface/tidy.ts'

/** A branch, or one of the turns drawn on it. */
export interface Place {
  sessionId: string
  turn?: number
}

/** What a card stands for. A `tuck` holds the conversations that have no branches. */
export type Spot = { kind: 'branch'; branch: BranchCard } | { kind: 'turn'; branch: BranchCard; turn: Turn } | { kind: 'tuck'; count: number }

/** A forest or a tree before folds and layout. */
export interface Graph {
  roots: TidyNode<Spot>[]
  links: Link[]
  parents: Map<string, string | undefined>
  /** The current branch's node, or its newest turn's. */
  tip?: string
  options: TidyOptions
}

export interface Filter {
  current?: string
  archived: boolean
}

export const TUCK = 'unbranched'

export const idOf = ({ sessionId, turn }: Place): string => (turn ? `${sessionId} ${turn}` : sessionId)

export const placeOf = (spot: Spot): Place | undefined =>
  (spot.kind === 'tuck' ? undefined : { sessionId: spot.branch.id, turn: spot.kind === 'turn' ? spot.turn.turn : undefined })

/** An archived branch stays if the current one or a live one hangs from it. */
function shown<Shown extends Pick<BranchCard, 'id' | 'parent' | 'archived'>>(branches: readonly Shown[], filter: Filter): Shown[] {
  const needed = new Set([filter.current])
  return branches.toReversed().filter(branch => {
    const stays = filter.archived || !branch.archived || needed.has(branch.id)
    if (stays && branch.parent) needed.add(branch.parent.id)
    return stays
  }).reverse()
}

function builder(): Pick<Graph, 'roots' | 'parents'> & { add: (id: string, data: Spot, parent?: string) => void } {
  const nodes = new Map<string, TidyNode<Spot>>()
  const roots: TidyNode<Spot>[] = []
  const parents = new Map<string, string | undefined>()
  function add(id: string, data: Spot, parent = ''): void {
    const node = { id, data, children: [] }
    const above = nodes.get(parent)
    const siblings = above?.children ?? roots
    siblings.push(node)
    nodes.set(id, node)
    parents.set(id, above?.id)
  }
  return { roots, parents, add }
}

export function forestGraph(trees: readonly TreeCard[], filter: Filter): Graph {
  const { add, ...graph } = builder()
  const all = trees.map(tree => ({ branches: shown(tree.branches, filter) })).filter(({ branches }) => branches.length > 0)
  const standsOut = ({ branches }: (typeof all)[number]): boolean =>
    hasBranch({ branches }, filter.current) || branches.filter(({ kind }) => kind !== 'subagent').length > 1
    || branches.some(({ state }) => state === 'running' || state === 'waiting')
  const tucked = all.filter(tree => !standsOut(tree))
  for (const branch of all.filter(standsOut).flatMap(tree => tree.branches)) add(branch.id, { kind: 'branch', branch }, branch.parent?.id)
  if (tucked.length > 0) add(TUCK, { kind: 'tuck', count: tucked.length })
  for (const branch of tucked.flatMap(tree => tree.branches)) add(branch.id, { kind: 'branch', branch }, branch.parent?.id ?? TUCK)
  const links = all.flatMap(tree => tree.branches).flatMap(({ id, returns }) =>
    [...new Set(returns.filter(({ source }) => source === id).map(({ target }) => target))].map(to => ({ from: id, to })))
  return { ...graph, links, tip: filter.current, options: { direction: 'right', width: 252, height: 92, depthGap: 52, laneGap: 16 } }
}

export function treeGraph(tree: Tree, filter: Filter): Graph {
  const { add, ...graph } = builder()
  const at = (sessionId: string, turn: number): string => (graph.parents.has(idOf({ sessionId, turn })) ? idOf({ sessionId, turn }) : sessionId)
  const branches = shown(tree.branches, filter)
  let tip: string | undefined
  for (const full of branches) {
    const branch = branchCard(full)
    let last = branch.id
    add(last, { kind: 'branch', branch }, branch.parent && at(branch.parent.id, branch.parent.turn))
    for (const turn of full.turns) {
      const id = idOf({ sessionId: branch.id, turn: turn.turn })
      add(id, { kind: 'turn', branch, turn }, last)
      last = id
    }
    if (branch.id === filter.current) tip = last
  }
  const links = branches.flatMap(({ id, returns, turns }) => returns.filter(({ target }) => target === id).map(({ source, through, after, message = '' }) => {
    const holder = turns.find(({ bringBacks }) => bringBacks?.includes(message))
    return { from: at(source, through), to: at(id, holder?.turn ?? after) }
  }))
  return { ...graph, links, tip, options: { direction: 'down', width: 252, height: 92, depthGap: 26, laneGap: 40 } }
}

/** These nodes and everything above them. */
export function withAncestors({ parents }: Graph, ids: Iterable<string | undefined>): Set<string> {
  const all = new Set<string>()
  for (let id of ids) for (; id !== undefined && parents.has(id) && !all.has(id); id = parents.get(id)) all.add(id)
  return all
}

/** A copy of the graph's roots, with folds. */
export function folded({ roots }: Graph, isFolded: (id: string) => boolean): TidyNode<Spot>[] {
  const copy = (node: TidyNode<Spot>): TidyNode<Spot> => ({ ...node, folded: isFolded(node.id) })
  const copies = roots.map(copy)
  const open = [...copies]
  for (const node of open) {
    if (node.folded) continue
    node.children = node.children.map(copy)
    for (const child of node.children) open.push(child)
  }
  return copies
}

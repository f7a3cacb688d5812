export interface Box {
  x: number
  y: number
  width: number
  height: number
}

/** What `tidy` lays out. The children of a folded node are left out. */
export interface TidyNode<Data> {
  id: string
  data: Data
  children: TidyNode<Data>[]
  folded?: boolean
}

export interface Placed<Data> extends Box {
  id: string
  data: Data
  depth: number
  parent?: Placed<Data>
  /** Those that are shown. */
  children: Placed<Data>[]
  /** How many descendants a fold hides. */
  hidden: number
}

export interface Layout<Data> {
  /** Depth first. */
  nodes: Placed<Data>[]
  byId: Map<string, Placed<Data>>
  bounds: Box
  direction: Direction
}

export type Direction = 'right' | 'down'

export interface TidyOptions {
  /** The way from a parent to its children. */
  direction: Direction
  width: number
  height: number
  /** Between a parent and its children, and between neighbours. */
  depthGap: number
  laneGap: number
}

const TREE_GAP = 40

function countDescendants<Data>(node: TidyNode<Data>): number {
  const all = [...node.children]
  for (const { children } of all) for (const child of children) all.push(child)
  return all.length
}

/**
 * A first child stays in line with its parent, so a growing branch moves little else. Every other child starts a line in the nearest
 * lane that is free along its whole length, which keeps edges from crossing. No recursion: a chain can be thousands long.
 */
function placeTree<Data>(root: TidyNode<Data>, { direction, width, height, depthGap, laneGap }: TidyOptions): Placed<Data>[] {
  const placed: Placed<Data>[] = []
  const nextFree: number[] = []
  const firstChild = (node: TidyNode<Data>): TidyNode<Data> | undefined => (node.folded ? undefined : node.children[0])
  const stack: { node: TidyNode<Data>; parent?: Placed<Data>; inLane?: number }[] = [{ node: root }]
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, parent, inLane } = next
    const depth = parent ? parent.depth + 1 : 0
    let lane = inLane ?? 0
    if (inLane === undefined) {
      for (let at: TidyNode<Data> | undefined = node, d = depth; at; at = firstChild(at), d++) lane = Math.max(lane, nextFree[d] ?? 0)
    }
    nextFree[depth] = lane + 1
    const [x, y] = direction === 'right'
      ? [depth * (width + depthGap), lane * (height + laneGap)]
      : [lane * (width + laneGap), depth * (height + depthGap)]
    const hidden = node.folded ? countDescendants(node) : 0
    const self: Placed<Data> = { id: node.id, data: node.data, x, y, width, height, depth, parent, children: [], hidden }
    parent?.children.push(self)
    placed.push(self)
    if (node.folded) continue
    for (const child of node.children.toReversed()) stack.push({ node: child, parent: self, inLane: child === node.children[0] ? lane : undefined })
  }
  return placed
}

export function boundsOf(boxes: readonly Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 }
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x)
    top = Math.min(top, y)
    right = Math.max(right, x + width)
    bottom = Math.max(bottom, y + height)
  }
  return { x: left, y: top, width: right - left, height: bottom - top }
}

/** Lays out each tree, and stacks them in columns that make the whole about as wide as a screen is for its height. */
export function tidy<Data>(roots: readonly TidyNode<Data>[], options: TidyOptions): Layout<Data> {
  const trees = roots.map(root => placeTree(root, options)).map(nodes => ({ nodes, box: boundsOf(nodes) }))
  const area = trees.reduce((sum, { box }) => sum + (box.width + 2 * TREE_GAP) * (box.height + TREE_GAP), 0)
  const columnHeight = Math.max(1200, Math.sqrt(area / 1.4))
  let [left, top, columnWidth] = [0, 0, 0]
  for (const { nodes, box } of trees) {
    if (top > columnHeight) [left, top, columnWidth] = [left + columnWidth + 2 * TREE_GAP, 0, 0]
    for (const node of nodes) {
      node.x += left
      node.y += top
    }
    top += box.height + TREE_GAP
    columnWidth = Math.max(columnWidth, box.width)
  }
  const nodes = trees.flatMap(tree => tree.nodes)
  return { nodes, byId: new Map(nodes.map(node => [node.id, node])), bounds: boundsOf(nodes), direction: options.direction }
}

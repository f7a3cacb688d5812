import { type Entry, isEdge, type Kind, numberOf, type ResearchEdge, type ResearchNode } from './model.ts'

/** Node ids by the terms of their titles. It is brought up to date when it is searched, and may list too many. */
export interface TitleIndex {
  byTerm: Map<string, Set<string>>
  changed: Set<string>
}

/** A research tree in memory. Entries are replaced, never changed in place. */
export interface Graph {
  nodes: Map<string, ResearchNode>
  edges: Map<string, ResearchEdge>
  /** Node ids by `key`. */
  keys: Map<string, string>
  /** The ids of what has been removed. A node's id is never given out again, since conversations quote it. */
  gone: Set<string>
  lastNumber: number
  titles: Partial<Record<Kind, TitleIndex>>
}

export const emptyGraph = (): Graph => ({ nodes: new Map(), edges: new Map(), keys: new Map(), gone: new Set(), lastNumber: 0, titles: {} })

export const entryOf = (graph: Graph, id: string): Entry | undefined => graph.nodes.get(id) ?? graph.edges.get(id)

export function setEntry(graph: Graph, id: string, entry: Entry | undefined): void {
  graph.lastNumber = Math.max(graph.lastNumber, numberOf({ id }) || 0)
  if (!entry) {
    graph.nodes.delete(id)
    graph.edges.delete(id)
    graph.gone.add(id)
    return
  }
  graph.gone.delete(id)
  if (isEdge(entry)) graph.edges.set(id, entry)
  else {
    graph.nodes.set(id, entry)
    if (entry.key) graph.keys.set(entry.key, id)
    const titles = (graph.titles[entry.kind] ??= { byTerm: new Map(), changed: new Set() })
    titles.changed.add(id)
  }
}

export const byKey = (graph: Graph, key: string): ResearchNode | undefined => graph.nodes.get(graph.keys.get(key) ?? '')

/** The node, or the one that it was merged into. */
export function survivorOf(graph: Graph, id: string | undefined): ResearchNode | undefined {
  const passed = new Set([id ?? ''])
  for (const at of passed) passed.add(graph.nodes.get(at)?.mergedInto ?? at)
  return graph.nodes.get([...passed].at(-1) ?? '')
}

/** From the root down to the node itself. */
export function pathTo(nodes: ReadonlyMap<string, ResearchNode>, id: string | undefined): ResearchNode[] {
  const path: ResearchNode[] = []
  for (let node = nodes.get(id ?? ''); node; node = nodes.get(node.parentId ?? '')) path.push(node)
  return path.reverse()
}

/** Some nodes as a tree: one whose parent is left out hangs from its nearest ancestor that is not. */
export interface Shape {
  /** Depth first, the oldest sibling first. */
  rows: { node: ResearchNode; depth: number; parent?: ResearchNode }[]
  /** With no id, the roots. */
  children(id?: string): ResearchNode[]
}

export function shapeOf(nodes: ReadonlyMap<string, ResearchNode>, isKept: (node: ResearchNode) => boolean): Shape {
  const under = new Map<string | undefined, ResearchNode[]>()
  for (const node of [...nodes.values()].filter(isKept).sort((a, b) => numberOf(a) - numberOf(b))) {
    let parent = nodes.get(node.parentId ?? '')
    while (parent && !isKept(parent)) parent = nodes.get(parent.parentId ?? '')
    if (under.get(parent?.id)?.push(node) === undefined) under.set(parent?.id, [node])
  }
  const children = (id?: string): ResearchNode[] => under.get(id) ?? []
  const rows: Shape['rows'] = []
  const stack: Shape['rows'] = children().toReversed().map(node => ({ node, depth: 0 }))
  for (let row = stack.pop(); row; row = stack.pop()) {
    rows.push(row)
    for (const node of children(row.node.id).toReversed()) stack.push({ node, depth: row.depth + 1, parent: row.node })
  }
  return { rows, children }
}

/** The ids of the nodes that pass, and of all their ancestors. */
export function withAncestors(nodes: ReadonlyMap<string, ResearchNode>, passes: (node: ResearchNode) => boolean): Set<string> {
  const ids = new Set([...nodes.values()].filter(passes).map(({ id }) => id))
  for (const id of ids) ids.add(nodes.get(id)?.parentId ?? id)
  return ids
}

export function descendantsOf(shape: Shape, id: string): ResearchNode[] {
  const all = [...shape.children(id)]
  for (const node of all) for (const child of shape.children(node.id)) all.push(child)
  return all
}

export const edgesAt = (edges: Iterable<ResearchEdge>, id: string): ResearchEdge[] => [...edges].filter(({ from, to }) => from === id || to === id)

/** Putting a node away puts away what is under it. */
export const isArchived = (nodes: ReadonlyMap<string, ResearchNode>, id: string): boolean => pathTo(nodes, id).some(node => node.archived)

import { RouteError } from '../route-error.ts'
import type { ResearchWords } from '../words/research.ts'
import { edgesAt, entryOf, type Graph, pathTo, setEntry } from './graph.ts'
import {
  type Author, type Change, type EdgeKind, type Entry, isEdge, type Kind, LIMITS, type ResearchNode, type Source,
} from './model.ts'

/** One journal entry in the making. It changes `graph` at once, and remembers what was there. */
export interface Draft {
  graph: Graph
  by: Author
  source?: Source
  at: number
  words: ResearchWords
  before: Map<string, Entry | undefined>
}

/** These only ever move forward, so they are neither compared nor undone. */
export const BOOKKEEPING = ['writers', 'updatedBy', 'updatedAt', 'version']

const FIRST_STATUS: Partial<Record<Kind, Partial<ResearchNode>>> = {
  conclusion: { status: 'done', closeReason: 'recorded' },
  dead_end: { status: 'abandoned', closeReason: 'dead_end' },
}

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a ?? null) === JSON.stringify(b ?? null)

export const fieldsOf = (entry: Entry): Record<string, unknown> => entry as unknown as Record<string, unknown>

const changedFields = (a: Entry, b: Entry): string[] =>
  Object.keys({ ...a, ...b }).filter(field => !BOOKKEEPING.includes(field) && !same(fieldsOf(a)[field], fieldsOf(b)[field]))

export const union = <Item>(...lists: (readonly Item[])[]): Item[] => [...new Map(lists.flat().map(item => [JSON.stringify(item), item])).values()]

export function put(draft: Draft, id: string, entry: Entry | undefined): void {
  if (!draft.before.has(id)) draft.before.set(id, entryOf(draft.graph, id))
  setEntry(draft.graph, id, entry)
}

export function need({ graph, words }: Draft, id: string): ResearchNode {
  const node = graph.nodes.get(id)
  if (!node) throw new RouteError(404, 'node-not-found', words.errors.noNode(id))
  return node
}

const writerOf = ({ source }: Draft): string[] => (source ? [source.session] : [])

export function create(draft: Draft, fields: Pick<ResearchNode, 'kind' | 'title' | 'standing'> & Partial<ResearchNode>): ResearchNode {
  const { by, at, source, graph } = draft
  const node: ResearchNode = {
    status: 'open', summary: '', tags: [], refs: [], sources: source ? [source] : [], writers: writerOf(draft),
    createdBy: by, createdAt: at, updatedBy: by, updatedAt: at, version: 1,
    ...(fields.status ? {} : FIRST_STATUS[fields.kind]), ...fields, id: `n${graph.lastNumber + 1}`,
  }
  put(draft, node.id, node)
  return node
}

/** A field given as `undefined` is removed. */
export function patch(draft: Draft, id: string, fields: Partial<ResearchNode>): ResearchNode {
  const old = need(draft, id)
  const next = { ...old, ...fields }
  const changed = changedFields(old, next)
  if (changed.length === 0) return old
  // A repeat adds no word to the node, and must not make anyone's `expectedRevision` stale.
  if (changed.join() !== 'sources') {
    const version = draft.before.has(id) ? ((draft.before.get(id) as ResearchNode | undefined)?.version ?? old.version - 1) : old.version
    Object.assign(next, { updatedBy: draft.by, updatedAt: draft.at, version: version + 1, writers: union(old.writers, next.writers, writerOf(draft)) })
  }
  put(draft, id, next)
  return next
}

/** Notes that the draft's turn says the same as the node. */
export function cite(draft: Draft, id: string): ResearchNode {
  return patch(draft, id, { sources: union(need(draft, id).sources, draft.source ? [draft.source] : []).slice(0, LIMITS.sources) })
}

export function reparent(draft: Draft, id: string, parentId: string | undefined): ResearchNode {
  if (parentId !== undefined && pathTo(draft.graph.nodes, need(draft, parentId).id).some(node => node.id === id)) {
    throw new RouteError(409, 'cycle', draft.words.errors.cycle(id, parentId))
  }
  return patch(draft, id, { parentId })
}

export const edgeId = (from: string, kind: EdgeKind, to: string): string => `${from} ${kind} ${to}`

export function connect(draft: Draft, from: string, kind: EdgeKind, to: string, note = '', writers = writerOf(draft)): void {
  const id = edgeId(from, kind, to)
  const old = draft.graph.edges.get(id)
  if (!old || (note && note !== old.note)) put(draft, id, { id, from, to, kind, note, writers: union(old?.writers ?? [], writers) })
}

/** Its children move up, and its edges go with it. */
export function remove(draft: Draft, id: string): void {
  const { parentId } = need(draft, id)
  for (const node of [...draft.graph.nodes.values()]) {
    if (node.parentId === id) patch(draft, node.id, { parentId })
    if (node.mergedInto === id) patch(draft, node.id, { mergedInto: undefined })
  }
  for (const edge of edgesAt(draft.graph.edges.values(), id)) put(draft, edge.id, undefined)
  put(draft, id, undefined)
}

export function changesOf({ graph, before }: Draft): Change[] {
  return [...before].flatMap(([id, old]): Change[] => {
    const now = entryOf(graph, id)
    if (!old || !now) return old || now ? [{ id, before: old && fieldsOf(old), after: now && fieldsOf(now) }] : []
    const fields = changedFields(old, now)
    const side = (entry: Entry): Record<string, unknown> => Object.fromEntries(fields.map(field => [field, fieldsOf(entry)[field] ?? null]))
    return fields.length > 0 ? [{ id, before: side(old), after: side(now) }] : []
  })
}

export const isRecorded = (entry: Entry | undefined): boolean => entry !== undefined && !isEdge(entry) && entry.standing === 'recorded'

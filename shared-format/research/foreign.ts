import * as z from 'zod'
import { CLOSE_REASONS, EDGE_KINDS, KINDS, PRIORITIES, REF_KINDS, RESOLVERS, STATUSES } from './model.ts'

// explore_tree reads an unknown value as its default, so what it showed its user is what is imported.

const maybe = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> => schema.optional().catch(undefined)
const listOf = <Value>(schema: z.ZodType<Value>): z.ZodType<Value[]> =>
  z.array(maybe(schema)).catch([]).transform(list => list.filter(item => item !== undefined))
const text = maybe(z.string())

const ForeignNode = z.object({
  id: z.string().min(1),
  title: z.string(),
  kind: z.enum(KINDS).catch('note'),
  status: maybe(z.enum(STATUSES)),
  closeReason: maybe(z.enum(CLOSE_REASONS)),
  resolutionBy: maybe(z.enum(RESOLVERS)),
  priority: maybe(z.enum(PRIORITIES)),
  confidence: maybe(z.number().min(0).max(1)),
  order: maybe(z.number()),
  turn: maybe(z.int().min(1)),
  tags: listOf(z.string()),
  refs: listOf(z.object({ kind: z.enum(REF_KINDS).catch('artifact'), value: z.string(), label: text })),
  parentId: text, summary: text, origin: text, sessionId: text, digest: text, digestSource: text, createdAt: text, createdBy: text, updatedBy: text,
})
export type ForeignNode = z.infer<typeof ForeignNode>

const ForeignEdge = z.object({ id: text, from: z.string(), to: z.string(), kind: z.enum(EDGE_KINDS).catch('related'), note: text })
type ForeignEdge = z.infer<typeof ForeignEdge>

export const Snapshot = z.object({
  version: z.literal([1, 2]),
  nodes: z.record(z.string(), z.unknown()),
  edges: z.array(z.unknown()).default([]),
  edgeSeq: z.int().catch(0),
  meta: z.object({ journalOffset: z.int().min(0).catch(0) }).catch({ journalOffset: 0 }),
})
export type Snapshot = z.infer<typeof Snapshot>

const fields = z.record(z.string(), z.unknown())
const Operation = z.discriminatedUnion('t', [
  z.object({ t: z.literal('addNode'), node: fields, at: text, actor: text }),
  z.object({ t: z.literal('updateNode'), id: z.string(), patch: fields, actor: text }),
  z.object({ t: z.literal('moveNode'), id: z.string(), parentId: text }),
  ForeignEdge.extend({ t: z.literal('link') }),
  z.object({ t: z.literal(['unlink', 'remove']), id: z.string() }),
  z.object({ t: z.literal('merge'), keepId: z.string(), dropId: z.string() }),
  z.object({ t: z.literal(['assignLease', 'handoff', 'session', 'meta', 'event', 'journal-start']) }),
])

/** explore_tree's graph, in its own ids. */
export interface ForeignGraph {
  nodes: Map<string, ForeignNode>
  edges: ForeignEdge[]
  skipped: number
}

function parseLine(line: string): z.infer<typeof Operation> | undefined {
  try {
    return Operation.safeParse(JSON.parse(line)).data
  } catch {
    return undefined
  }
}

/** The snapshot with the journal's later lines applied. A last line that was cut off is no fault: it is still being written. */
export function replay(snapshot: Snapshot | undefined, journal: string): ForeignGraph {
  const graph: ForeignGraph = { nodes: new Map(), edges: [], skipped: 0 }
  const { nodes } = graph
  let edgeSeq = snapshot?.edgeSeq ?? 0

  function setNode(value: unknown): void {
    const node = ForeignNode.safeParse(value).data
    if (node) nodes.set(node.id, node)
    else graph.skipped++
  }
  const change = (id: string, patch: object): void => setNode(nodes.has(id) && { ...nodes.get(id), ...patch, id })
  const rehang = (from: string, parentId: string | undefined): void =>
    nodes.forEach(node => node.parentId === from && change(node.id, { parentId: node.id === parentId ? nodes.get(from)?.parentId : parentId }))

  Object.values(snapshot?.nodes ?? {}).forEach(setNode)
  for (const edge of snapshot?.edges.map(value => ForeignEdge.safeParse(value).data) ?? []) {
    if (edge) graph.edges.push(edge)
    else graph.skipped++
  }

  const lines = journal.split('\n')
  lines.forEach((line, n) => {
    const op = parseLine(line)
    if (!op) graph.skipped += line.trim() && n < lines.length - 1 ? 1 : 0
    else if (op.t === 'addNode') setNode({ createdAt: op.at, createdBy: op.actor, ...op.node })
    else if (op.t === 'updateNode') change(op.id, { ...op.patch, ...(op.actor && { updatedBy: op.actor }) })
    else if (op.t === 'moveNode') change(op.id, { parentId: op.parentId })
    else if (op.t === 'link') {
      const known = graph.edges.find(({ from, to, kind }) => from === op.from && to === op.to && kind === op.kind)
      if (known) known.note = op.note || known.note
      else graph.edges.push({ from: op.from, to: op.to, kind: op.kind, note: op.note, id: `e${++edgeSeq}` })
    } else if (op.t === 'unlink') graph.edges = graph.edges.filter(({ id }) => id !== op.id)
    else if (op.t === 'remove') {
      rehang(op.id, nodes.get(op.id)?.parentId)
      nodes.delete(op.id)
    } else if (op.t === 'merge') {
      const [kept, dropped] = [nodes.get(op.keepId), nodes.get(op.dropId)]
      if (!kept || !dropped) return void graph.skipped++
      const moved = (id: string): string => (id === dropped.id ? kept.id : id)
      change(kept.id, { tags: [...kept.tags, ...dropped.tags], refs: [...kept.refs, ...dropped.refs] })
      rehang(dropped.id, kept.id)
      change(dropped.id, { status: 'abandoned', closeReason: 'duplicate', tags: [...dropped.tags, 'merged-into'] })
      graph.edges = graph.edges.map(edge => ({ ...edge, from: moved(edge.from), to: moved(edge.to) }))
    }
  })
  return graph
}

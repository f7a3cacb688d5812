import type { Imported } from '../contract/research.ts'
import { hash } from '../hash.ts'
import { plainLine } from '../safe-text/line.ts'
import { clip, redact } from '../safe-text/redact.ts'
import { connect, create, type Draft, edgeId, need, patch, put, union } from './draft.ts'
import type { ForeignGraph, ForeignNode } from './foreign.ts'
import { byKey, pathTo, survivorOf } from './graph.ts'
import { type CloseReason, LIMITS, type ResearchNode, type Standing } from './model.ts'

const CONTENT = [
  'kind', 'title', 'summary', 'status', 'standing', 'closeReason', 'resolutionBy', 'confidence', 'priority', 'tags', 'refs', 'digest', 'archived', 'parentId',
] as const

const contentHash = (node: ResearchNode): string => hash(JSON.stringify(CONTENT.map(field => node[field] ?? null)))

/** What explore_tree tidied away, and its old notes of failed tool calls, are no dead ends. */
function tidiedAs({ tags, title, kind, closeReason }: ForeignNode): CloseReason | undefined {
  if (tags.some(tag => tag.startsWith('merged-into'))) return closeReason === 'superseded' ? closeReason : 'duplicate'
  if (tags.includes('auto-curated')) return 'curated'
  return kind === 'dead_end' && title.startsWith('失败：') ? 'aborted' : undefined
}

function standingOf({ origin, kind, resolutionBy }: ForeignNode): Standing {
  if (origin !== 'auto' || resolutionBy === 'human') return 'recorded'
  return ['goal', 'step', 'action', 'artifact'].includes(kind) ? 'automatic' : 'suggested'
}

function contentOf(foreign: ForeignNode): Pick<ResearchNode, 'kind' | 'title' | 'standing'> & Partial<ResearchNode> {
  const { kind, confidence, priority, tags } = foreign
  const tidied = tidiedAs(foreign)
  const given = foreign.status ?? (kind === 'conclusion' ? 'done' : 'open')
  const status = tidied && given === 'open' ? 'abandoned' : given
  const isClosed = status === 'done' || status === 'abandoned'
  const givenUp = status === 'abandoned' && ['question', 'hypothesis', 'decision', 'dead_end'].includes(kind) ? 'dead_end' : undefined
  return {
    kind, status, confidence, priority,
    standing: standingOf(foreign),
    title: clip(plainLine(foreign.title, 2 * LIMITS.title), LIMITS.title) || foreign.id,
    summary: redact(clip(foreign.summary ?? '', LIMITS.summary)),
    closeReason: isClosed ? (tidied ?? foreign.closeReason ?? givenUp) : undefined,
    resolutionBy: isClosed ? foreign.resolutionBy : undefined,
    tags: union(tags.filter(tag => tag !== 'archived').map(tag => plainLine(tag, LIMITS.tag))).slice(0, LIMITS.tags),
    refs: union(foreign.refs).slice(0, LIMITS.refs).map(({ kind, value, label }) => ({ kind, value: plainLine(value, 2000), label: label && plainLine(label, LIMITS.title) })),
    // Any other digest is made of the nodes below, and Grove makes its own.
    digest: foreign.digestSource === 'human' && foreign.digest ? plainLine(foreign.digest, 2 * LIMITS.digest) : undefined,
    archived: tags.includes('archived') || undefined,
  }
}

/** Adds what is new, and follows later changes to nodes that have not been changed in Grove. It removes nothing. */
export function importGraph(draft: Draft, foreign: ForeignGraph): Imported {
  const { graph } = draft
  const result = { added: 0, updated: 0, kept: 0, edges: 0, skipped: foreign.skipped }
  const keyOf = (id: string): string => `import ${id}`
  const ours = (id: string | undefined): ResearchNode | undefined => (id !== undefined && foreign.nodes.has(id) ? byKey(graph, keyOf(id)) : undefined)
  const inOrder = [...foreign.nodes.values()].sort((a, b) => (a.order ?? Number.MAX_SAFE_INTEGER) - (b.order ?? Number.MAX_SAFE_INTEGER))
  const writersOf = ({ sessionId, createdBy, updatedBy }: ForeignNode): string[] => union([sessionId, createdBy, updatedBy].flatMap(name => name || []))

  for (const node of inOrder.filter(({ id }) => !ours(id))) {
    const { sessionId, turn, origin } = node
    const createdBy = origin === 'auto' ? 'rule' : origin === 'user' ? 'user' : 'model'
    create(draft, {
      ...contentOf(node), key: keyOf(node.id), createdBy, updatedBy: createdBy, createdAt: Date.parse(node.createdAt ?? '') || draft.at,
      sources: sessionId ? [{ session: sessionId, turn }] : [], writers: writersOf(node),
    })
    result.added++
  }

  for (const node of inOrder) {
    const old = need(draft, ours(node.id)?.id ?? '')
    const parentId = ours(node.parentId)?.id
    const isCycle = pathTo(graph.nodes, parentId).some(({ id }) => id === old.id)
    const content = { ...contentOf(node), parentId: isCycle ? old.parentId : parentId }
    const imported = contentHash({ ...old, ...content })
    if (old.imported === undefined) put(draft, old.id, { ...old, ...content, imported })
    else if (old.imported === imported) continue
    else if (old.imported !== contentHash(old)) result.kept++
    else {
      patch(draft, old.id, { ...content, imported, writers: writersOf(node) })
      result.updated++
    }
  }

  for (const edge of foreign.edges) {
    const [from, to] = [edge.from, edge.to].map(id => survivorOf(graph, ours(id)?.id)?.id)
    if (!from || !to || from === to) continue
    const id = edgeId(from, edge.kind, to)
    if (graph.edges.has(id) || graph.gone.has(id)) continue
    connect(draft, from, edge.kind, to, redact(clip(edge.note ?? '', LIMITS.note)))
    result.edges++
  }
  return result
}

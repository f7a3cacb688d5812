import { RouteError } from '../route-error.ts'
import { BOOKKEEPING, type Draft, fieldsOf, patch, put, remove, same, union } from './draft.ts'
import { entryOf, type Graph } from './graph.ts'
import { type Change, type Entry, isEdge, type ResearchNode, type Source } from './model.ts'

/** Turns that have repeated the node since the change stay cited. */
function sourcesWithout({ before, after }: Change, now: readonly Source[]): Source[] {
  const [old, added] = [before?.sources as Source[], after?.sources as Source[]]
  return union(old, now.filter(source => !added.some(other => same(source, other))))
}

function isIntact(graph: Graph, id: string): boolean {
  const entry = entryOf(graph, id)
  if (!entry) return true
  if (isEdge(entry)) return graph.nodes.has(entry.from) && graph.nodes.has(entry.to)
  return (['parentId', 'mergedInto'] as const).every(field => {
    const passed = new Set<string>()
    for (let at: string | undefined = id; at !== undefined; at = graph.nodes.get(at)?.[field]) {
      if (passed.has(at) || !graph.nodes.has(at)) return false
      passed.add(at)
    }
    return true
  })
}

/** Puts back what `changes` changed, and nothing else. It refuses if that would overwrite a later change, or break the tree. */
export function undo(draft: Draft, changes: readonly Change[]): void {
  const { graph, words } = draft
  const refuse = (id: string): never => {
    throw new RouteError(409, 'undo-conflict', words.errors.changedSince(id))
  }

  for (const { id, before, after } of changes) {
    const now = entryOf(graph, id)
    if (!now || !after) {
      if (now || after) refuse(id)
      continue
    }
    const fields = Object.keys(before ? after : { ...after, ...now }).filter(field => field !== 'sources' && !BOOKKEEPING.includes(field))
    if (fields.some(field => !same(fieldsOf(now)[field], after[field]))) refuse(id)
  }

  for (const { id, before, after } of changes) if (before && !after) put(draft, id, before as unknown as Entry)
  for (const change of changes) {
    const { id, before, after } = change
    const now = entryOf(graph, id)
    if (!before || !after || !now) continue
    const fields = Object.fromEntries(Object.entries(before).map(([field, value]) => [field, value ?? undefined]))
    if (isEdge(now)) put(draft, id, { ...now, ...fields })
    else patch(draft, id, { ...(fields as Partial<ResearchNode>), ...('sources' in fields && { sources: sourcesWithout(change, now.sources) }) })
  }
  for (const { id } of changes) if (!isIntact(graph, id)) refuse(id)
  for (const { id, before } of changes.toReversed()) {
    if (before) continue
    if (graph.nodes.has(id)) remove(draft, id)
    else put(draft, id, undefined)
  }
}

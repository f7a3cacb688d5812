import { join } from 'node:path'
import { changeDetector } from '../files.ts'
import type { Grove } from '../grove.ts'
import type { OldEdge } from '../logs/events/old-edge.ts'
import { lineageStore } from '../store/lineage.ts'
import { readRegistry } from './conversation-tree.ts'

/** Each text is offered once, and never replaces what the user has written or removed in Grove. */
function importNote({ state, annotations }: Grove, id: string, note: string, isDefault: boolean): boolean {
  const fact = `imported-note ${id}`
  return state.db.transaction(() => {
    const before = state.recall(fact)
    if (before === note) return false
    state.remember(fact, note)
    annotations.change(id, stored => (stored.note === before || stored.noteIsDefault ? { ...stored, note, noteIsDefault: isDefault || undefined } : stored))
    return true
  })
}

function createImporter(grove: Grove): () => string[] {
  const { home, library: { sessions }, problems } = grove
  const file = join(home.root, 'conversation-tree.json')
  const hasChanged = changeDetector(file)
  const lineage = lineageStore(grove.state.db)
  /** By child. An edge counts only once its child is there: a pending one may never have been made. */
  const waiting = new Map<string, OldEdge>()
  const taken = new Set<string>()

  function takeRegistry(): string[] {
    problems.clear('log', file)
    let registry: ReturnType<typeof readRegistry>
    try {
      registry = readRegistry(file)
    } catch (error) {
      problems.report('log', file, error)
      return []
    }
    for (const edge of registry.edges) waiting.set(edge.childId, edge)
    // That plugin starts each branch with a note that is just the start of its snippet.
    const isDefault = (id: string, note: string): boolean => waiting.get(id)?.snippet.startsWith(note.replace(/…$/, '')) ?? false
    return registry.notes.filter(([id, note]) => importNote(grove, id, note, isDefault(id, note))).map(([id]) => id)
  }

  return () => {
    const changed = new Set(hasChanged() ? takeRegistry() : [])
    for (const [id, { oldEdge }] of sessions) {
      if (!oldEdge || taken.has(id)) continue
      taken.add(id)
      if (!waiting.has(id)) waiting.set(id, oldEdge)
    }
    for (const [child, { parentId, headerParentId = parentId, turn }] of waiting) {
      if (!sessions.has(child)) continue
      waiting.delete(child)
      if (headerParentId === child || lineage.edgeTo(child)) continue
      lineage.addEdge({ child, parent: headerParentId, turn, kind: 'fork' })
      changed.add(child)
    }
    return [...changed]
  }
}

const importers = new WeakMap<Grove, () => string[]>()

/**
 * Takes in the notes and edges of dsh-conversation-tree, and changes none of its files. Returns the sessions to draw again.
 * When nothing has changed it costs one `stat` and a walk over the sessions in memory.
 */
export function importOldPlugins(grove: Grove): string[] {
  const importer = importers.get(grove) ?? createImporter(grove)
  importers.set(grove, importer)
  return importer()
}

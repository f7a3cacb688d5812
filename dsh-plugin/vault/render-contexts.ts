import { LRUCache } from 'lru-cache'
import type { NoteContext } from '../../shared-format/render/note.ts'
import { indexOf } from '../../shared-format/tree.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import type { Configuration } from '../configuration.ts'
import type { Grove } from '../grove.ts'
import type { Selection } from './selection.ts'

const RENDERED_CHARS_KEPT = 16_000_000

/** What the renderers get while one configuration is in force. */
export interface RenderContexts {
  of(group: string): NoteContext
  /** The groups that have linked into a tree, and so may change when its files do. */
  linkingTo(treeId: string): Iterable<string>
  /** The groups that have looked in vain for a session which is there now. Each is returned once. */
  mendable(): string[]
  /** The groups that have looked for a session outside themselves. */
  linking(): string[]
}

export function createRenderContexts({ forest, cache }: Grove, configuration: Configuration, selection: Selection, pathOf: NoteContext['pathOf']): RenderContexts {
  const { language, settings, templates } = configuration
  const rendered = new LRUCache<string, string>({ maxSize: RENDERED_CHARS_KEPT, sizeCalculation: (text, key) => text.length + key.length })
  /** By tree, and by session for those that were in none. */
  const [linkers, seekers] = [new Map<string, Set<string>>(), new Map<string, Set<string>>()]

  function reuse(key: string, make: () => string): string {
    let text = rendered.get(key)
    if (text === undefined) rendered.set(key, (text = make()))
    return text
  }

  return {
    linkingTo: treeId => linkers.get(treeId) ?? [],
    mendable: () => [...seekers].flatMap(([id, groups]) => (forest.treeIdOf(id) !== undefined && seekers.delete(id) ? [...groups] : [])),
    linking: () => [...linkers.values(), ...seekers.values()].flatMap(groups => [...groups]),
    of: group => ({
      words: fileWords[language],
      level: settings.level,
      items: turn => cache.items(turn),
      pathOf,
      reuse,
      templates,
      findBranch(id) {
        const treeId = forest.treeIdOf(id)
        const [lookers, key] = treeId === undefined ? [seekers, id] : [linkers, treeId]
        if (id !== '' && treeId !== group) lookers.set(key, (lookers.get(key) ?? new Set<string>()).add(group))
        const tree = selection.tree(treeId ?? '')
        return tree && indexOf(tree).branch(id)
      },
    }),
  }
}

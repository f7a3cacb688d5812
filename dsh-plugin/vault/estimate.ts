import type { Settings } from '../../shared-format/settings.ts'
import type { Forest } from '../forest/forest.ts'
import { select } from './selection.ts'
import { countFiles } from './tree-files.ts'

/** What is offered beside all history. */
export const RECENT_DAYS = 30

/** How many files an empty vault would get with these settings. */
export function estimateFiles(forest: Forest, settings: Settings): number {
  const selection = select(forest, settings)
  const trees = forest.treeIds().flatMap(id => selection.tree(id) ?? []).filter(tree => selection.isRecent(tree))
  const overviews = { home: 1, base: 1, forest: new Set(trees.map(({ workspace }) => workspace)).size }
  const overviewFiles = (['home', 'base', 'forest'] as const).reduce((sum, format) => sum + (settings.formats.includes(format) ? overviews[format] : 0), 0)
  return trees.reduce((sum, tree) => sum + countFiles(tree, settings.formats), overviewFiles)
}

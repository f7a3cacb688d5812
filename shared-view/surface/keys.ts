import type { Layout, Placed } from './tidy.ts'

/** Where an arrow, Home or End leads from `from`. Along the tree it goes to parent and child; across it, to the next node as deep. */
export function nodeAfterKey<Data>(layout: Layout<Data>, from: Placed<Data> | undefined, key: string): Placed<Data> | undefined {
  const [toParent, toChild, toPrevious, toNext] = layout.direction === 'right'
    ? ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown']
    : ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight']
  if (key === 'Home') return layout.nodes[0]
  if (key === 'End') return layout.nodes.at(-1)
  if (!key.startsWith('Arrow')) return undefined
  if (!from) return layout.nodes[0]
  if (key === toParent) return from.parent ?? from
  if (key === toChild) return from.children[0] ?? from
  const row = layout.nodes.filter(node => node.depth === from.depth)
  return row[row.indexOf(from) + (key === toNext ? 1 : key === toPrevious ? -1 : 0)] ?? from
}

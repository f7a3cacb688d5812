import * as fc from 'fast-check'
import { tidy } from './tidy.ts'
import { overlaps } from './viewport.ts'

const options = { direction: 'down', width: 100, height: 40, depthGap: 20, laneGap: 10 } as const

/** Node `n` hangs from an earlier one, or is a root. */
function grow(parents: number[]) {
  const nodes = parents.map((_, index) => ({ id: `${index}`, data: index, children: [], folded: false }))
  const roots = []
  nodes.forEach((node, index) => (nodes[(parents[index] % (index + 1)) - 1]?.children ?? roots).push(node))
  return { nodes, roots }
}

test('cards never overlap, and edges between two rows never cross', () => {
  fc.assert(fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 60 }), parents => {
    const { nodes } = tidy(grow(parents).roots, options)
    expect(nodes).toHaveLength(parents.length)
    const pairs = nodes.flatMap(a => nodes.filter(b => a !== b).map(b => [a, b]))
    expect(pairs.filter(([a, b]) => overlaps(a, b))).toEqual([])
    expect(pairs.filter(([a, b]) => a.parent && b.parent && a.y === b.y && a.parent.x < b.parent.x && a.x >= b.parent.x)).toEqual([])
  }), { seed: 1, numRuns: 150 })
})

test('a chain of 20,000 stays in one line, and a fold counts all that it hides', () => {
  const { nodes, roots } = grow(Array.from({ length: 20_000 }, (_, index) => index))
  expect(tidy(roots, options).bounds.width).toBe(100)
  nodes[1].folded = true
  expect(tidy(roots, options).nodes.map(({ hidden }) => hidden)).toEqual([0, 19_998])
})

import * as fc from 'fast-check'
import { emptyGraph, setEntry } from './graph.ts'
import { findRepeat, repeats } from './likeness.ts'

const WORDS = ['cache', 'lock', 'pool', 'queue', 'index', 'token', 'worker', 'buffer', 'retry', '缓存超时', 'the', 'not']
const step = fc.record({
  number: fc.integer({ min: 1, max: 12 }),
  kind: fc.constantFrom('hypothesis', 'evidence'),
  title: fc.subarray(WORDS, { minLength: 1 }).map(words => words.join(' ')),
  isRemoval: fc.constantFrom(false, false, false, true),
})

test('the index finds the repeat that a look at every node does, through renames, changes of kind and removals', async () => {
  let found = 0
  await fc.assert(fc.property(fc.array(step, { maxLength: 60, size: 'max' }), steps => {
    const graph = emptyGraph()
    for (const { number, kind, title, isRemoval } of steps) {
      const oldestFirst = [...graph.nodes.values()].sort((a, b) => a.id.slice(1) - b.id.slice(1))
      const expected = oldestFirst.filter(node => node.kind === kind).find(repeats(title))
      expect(findRepeat(graph, kind, title)).toBe(expected)
      if (expected) found++
      setEntry(graph, `n${number}`, isRemoval ? undefined : { id: `n${number}`, kind, title })
    }
  }), { seed: 8, numRuns: 200 })
  expect(found).toBeGreaterThan(200)
})

import * as fc from 'fast-check'
import { researchWords } from '../words/research.ts'
import { runCommand } from './commands.ts'
import { changesOf } from './draft.ts'
import { replay, Snapshot } from './foreign.ts'
import { byKey, emptyGraph, shapeOf } from './graph.ts'
import { importGraph } from './import.ts'
import { EDGE_KINDS, isDeadEnd, KINDS, STATUSES } from './model.ts'

const draftOn = graph => ({ graph, by: 'user', at: 1, words: researchWords.en, before: new Map() })
const journalOf = ops => ops.map(op => `${JSON.stringify(op)}\n`).join('')
const add = (id, title, rest = {}) => ({ t: 'addNode', node: { id, title, kind: 'hypothesis', origin: 'model', ...rest } })

const id = fc.integer({ min: 1, max: 7 }).map(n => `n${n}`)
const fields = fc.record({
  title: fc.string({ unit: 'grapheme', maxLength: 12 }), kind: fc.constantFrom(...KINDS, 'odd'), status: fc.constantFrom(...STATUSES, null),
  origin: fc.constantFrom('auto', 'model'), parentId: fc.option(id), tags: fc.subarray(['archived', 'auto-curated', 'x']), confidence: fc.jsonValue({ maxDepth: 1 }),
}, { requiredKeys: ['title'] })
const operations = fc.tuple(fc.array(fields, { minLength: 7, maxLength: 7 }), fc.array(fc.oneof(
  fc.record({ t: fc.constant('updateNode'), id, patch: fields }),
  fc.record({ t: fc.constant('moveNode'), id, parentId: fc.option(id) }),
  fc.record({ t: fc.constant('link'), from: id, to: id, kind: fc.constantFrom(...EDGE_KINDS) }),
  fc.record({ t: fc.constant('merge'), keepId: id, dropId: id }),
  fc.record({ t: fc.constant('remove'), id }),
  fc.jsonValue({ maxDepth: 1 }),
), { maxLength: 20, size: 'max' })).map(([nodes, ops]) => [...nodes.map((node, n) => ({ t: 'addNode', node: { ...node, id: `n${n + 1}` } })), ...ops])
const SEEDED = { seed: 7, numRuns: 150 }

test('any journal, imported early and again later, gives a sound tree, and one more import changes nothing', () => {
  fc.assert(fc.property(operations, fc.nat(1500), (ops, cut) => {
    const graph = emptyGraph()
    importGraph(draftOn(graph), replay(undefined, journalOf(ops).slice(0, cut)))
    const foreign = replay(undefined, journalOf(ops))
    importGraph(draftOn(graph), foreign)
    expect([...foreign.nodes.keys()].filter(id => !byKey(graph, `import ${id}`))).toEqual([])
    expect(shapeOf(graph.nodes, () => true).rows).toHaveLength(graph.nodes.size)
    expect([...graph.edges.values()].filter(({ from, to }) => from === to || !graph.nodes.has(from) || !graph.nodes.has(to))).toEqual([])
    const again = draftOn(graph)
    importGraph(again, foreign)
    expect(changesOf(again)).toEqual([])
  }), SEEDED)
})

test('a snapshot taken at any point, with the rest of the journal, reads like the whole journal', () => {
  fc.assert(fc.property(operations, fc.nat(27), (ops, at) => {
    const early = replay(undefined, journalOf(ops.slice(0, at)))
    const snapshot = Snapshot.parse(JSON.parse(JSON.stringify({ version: 2, nodes: Object.fromEntries(early.nodes), edges: early.edges, edgeSeq: early.edges.length })))
    const [resumed, whole] = [replay(snapshot, journalOf(ops.slice(at))), replay(undefined, journalOf(ops))]
    expect([resumed.nodes, resumed.edges]).toEqual([whole.nodes, whole.edges])
  }), SEEDED)
})

test('a later import follows explore_tree, but not over what was changed or unlinked in Grove', () => {
  const graph = emptyGraph()
  const first = [add('n1', 'One'), add('n2', 'Two'), { t: 'link', from: 'n1', to: 'n2', kind: 'supports' }]
  importGraph(draftOn(graph), replay(undefined, journalOf(first)))
  runCommand(draftOn(graph), { action: 'update', id: 'n1', title: 'Mine' })
  runCommand(draftOn(graph), { action: 'unlink', from: 'n1', to: 'n2', edgeKind: 'supports' })
  const later = ['n1', 'n2'].map(id => ({ t: 'updateNode', id, patch: { title: 'Theirs' } }))
  expect(importGraph(draftOn(graph), replay(undefined, journalOf([...first, ...later])))).toEqual({ added: 0, updated: 1, kept: 1, edges: 0, skipped: 0 })
  expect([...graph.nodes.values()].map(({ title }) => title)).toEqual(['Mine', 'Theirs'])
})

test('only real dead ends are imported as dead ends', () => {
  const graph = emptyGraph()
  const dead = { kind: 'dead_end', status: 'abandoned' }
  importGraph(draftOn(graph), replay(undefined, journalOf([
    add('n1', 'Recorded', { kind: 'dead_end' }), add('n2', 'Refuted', { status: 'done', closeReason: 'dead_end' }), add('n3', 'Guessed', { ...dead, origin: 'auto' }),
    add('n4', '失败：bash', dead), add('n5', 'Tidied', { ...dead, tags: ['auto-curated'] }), add('n6', 'Stopped', { ...dead, closeReason: 'aborted' }),
    add('n7', 'Twin', dead), { t: 'merge', keepId: 'n1', dropId: 'n7' },
  ])))
  expect([...graph.nodes.values()].filter(isDeadEnd).map(({ title }) => title)).toEqual(['Recorded', 'Refuted'])
})

import { join } from 'node:path'
import * as fc from 'fast-check'
import { runCommand } from '../../shared-format/research/commands.ts'
import { BOOKKEEPING, cite } from '../../shared-format/research/draft.ts'
import { shapeOf } from '../../shared-format/research/graph.ts'
import { EDGE_KINDS, KINDS, STATUSES, USER_ACTIONS } from '../../shared-format/research/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { openDatabase } from '../store/database.ts'
import { RESEARCH_TABLES } from '../store/schema/research.ts'
import { researchStore } from './store.ts'

const words = researchWords.en
const W = join('srv', 'app')

function open() {
  const db = openDatabase(':memory:')
  db.exec(RESEARCH_TABLES)
  return db
}

/** What a tree says, in a form that can be compared. */
const contentOf = store => {
  const { nodes, edges } = store.read(W).graph
  const plain = entry => JSON.parse(JSON.stringify(entry, (key, value) => (BOOKKEEPING.includes(key) ? undefined : value)))
  return Object.fromEntries([...nodes, ...edges].map(([id, entry]) => [id, plain(entry)]))
}

/** The journal entry, or nothing if it was refused or changed nothing. */
function attempt(work) {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof RouteError)) throw error
  }
}

const run = (store, command, turn = 1) => store.write(W, { by: 'model', action: command.action, source: { session: 's', turn }, words }, draft => runCommand(draft, command)).seq

function expectSound(store) {
  const { nodes, edges } = store.read(W).graph
  expect(shapeOf(nodes, () => true).rows).toHaveLength(nodes.size)
  const named = [...[...nodes.values()].flatMap(({ parentId, mergedInto }) => [parentId, mergedInto]), ...[...edges.values()].flatMap(({ from, to }) => [from, to])]
  expect(named.filter(id => id !== undefined && !nodes.has(id))).toEqual([])
}

const id = fc.integer({ min: 1, max: 6 }).map(n => `n${n}`)
const title = fc.constantFrom('Cache misses', 'Pool too small', '索引失效', 'Lock contention', 'Slow disk', 'Retry storm')
const add = fc.record({
  action: fc.constant('add'), kind: fc.constantFrom(...KINDS), title, parentId: fc.option(id, { nil: '', freq: 2 }),
  children: fc.array(fc.record({ kind: fc.constantFrom(...KINDS), title }), { maxLength: 2 }),
})
const edit = fc.record({
  action: fc.constantFrom(...USER_ACTIONS), id, dropId: id, from: id, to: id, edgeKind: fc.constantFrom(...EDGE_KINDS.slice(0, 2)), reason: title,
  parentId: id, title, digest: title, status: fc.constantFrom(...STATUSES), closeReason: fc.constantFrom('solved', 'dead_end', 'duplicate'), unarchive: fc.boolean(),
}, { requiredKeys: ['action', 'id', 'dropId', 'from', 'to', 'edgeKind', 'reason'] })
const commands = fc.tuple(fc.array(add, { minLength: 3, maxLength: 5 }), fc.array(fc.oneof(add, edit, edit, edit), { maxLength: 30, size: 'max' })).map(lists => lists.flat())
const SEEDED = { seed: 7, numRuns: 80 }

test('undoing from the newest passes through every earlier state, and undoing the undos comes back', () => {
  fc.assert(fc.property(commands, list => {
    const store = researchStore(open())
    const steps = list.flatMap((command, turn) => {
      const before = contentOf(store)
      const seq = attempt(() => run(store, command, turn))
      if (!seq) expect(contentOf(store)).toEqual(before)
      return seq ? [{ seq, before }] : []
    })
    const last = contentOf(store)
    const undos = steps.toReversed().map(({ seq, before }) => {
      const undo = store.undo(W, seq, words)
      expect(contentOf(store)).toEqual(before)
      return undo
    })
    for (const seq of undos.toReversed()) store.undo(W, seq, words)
    expect(contentOf(store)).toEqual(last)
  }), SEEDED)
})

test('two writers that edit and undo in any order keep one sound tree, which is what a restart reads', () => {
  fc.assert(fc.property(commands, fc.array(fc.nat(40), { minLength: 140, maxLength: 140 }), (list, dice) => {
    const db = open()
    const stores = [researchStore(db), researchStore(db)]
    let rolled = 0
    const roll = () => dice[rolled++]
    for (const [turn, command] of list.entries()) {
      attempt(() => run(stores[roll() % 2], command, turn))
      if (roll() % 2) attempt(() => stores[roll() % 2].undo(W, roll() % (turn + 2), words))
      expectSound(stores[0])
    }
    for (const store of stores) expect(contentOf(store)).toEqual(contentOf(researchStore(db)))
  }), SEEDED)
})

test('an undo keeps later changes to other fields, and refuses to overwrite one to the same field', () => {
  const store = researchStore(open())
  run(store, { action: 'add', kind: 'hypothesis', title: 'First' })
  const renamed = run(store, { action: 'update', id: 'n1', title: 'Second' })
  const rated = run(store, { action: 'update', id: 'n1', confidence: 0.5 })
  run(store, { action: 'update', id: 'n1', confidence: 0.9 })
  store.undo(W, renamed, words)
  expect(contentOf(store).n1).toMatchObject({ title: 'First', confidence: 0.9 })
  expect(() => store.undo(W, rated, words)).toThrow('n1 has been changed since')
  expect(() => store.undo(W, renamed, words)).toThrow('already been undone')
})

test('undoing an addition keeps what others hung under it, and its id is not given out again', () => {
  const store = researchStore(open())
  const added = run(store, { action: 'add', kind: 'question', title: 'Why?' })
  run(store, { action: 'add', kind: 'hypothesis', title: 'Because', parentId: 'n1' })
  store.write(W, { by: 'rule', action: 'extract', source: { session: 'other', turn: 4 }, words }, draft => cite(draft, 'n1'))
  store.undo(W, added, words)
  run(store, { action: 'add', kind: 'note', title: 'Later' })
  expect(Object.values(contentOf(store)).map(({ id, parentId }) => [id, parentId])).toEqual([['n2', undefined], ['n3', undefined]])
})

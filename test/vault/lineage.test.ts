import { appendFileSync, cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sumStats } from '../../shared-format/stats.ts'
import { copyFixtureHome, fixtureIds } from '../fixtures/fixtures.ts'
import { logBuilder } from '../harness/logs.ts'
import { scratch } from '../harness/paths.ts'
import { cardWith, createWorld, occurrences } from './world.ts'

const treeOf = ({ grove: { forest } }, id) => forest.tree(forest.treeIdOf(id))
const shape = tree => tree.branches.map(({ id, parent, turns }) => [id, parent && [parent.id, parent.turn], turns.map(({ turn }) => turn)])
const usage = { inputTokens: 100, outputTokens: 10 }

describe.each(['v0', 'v4'] as const)('in format %s', dialect => {
  async function family() {
    const world = await createWorld({ dialect })
    const root = world.logs.create({ title: 'Root' })
    for (const prompt of ['one', 'two', 'three']) root.turn({ prompt, usage })
    const fork = root.fork(2).title('Fork').turn({ prompt: 'fork three', usage }).turn({ prompt: 'fork four', usage })
    const deep = fork.fork(3).title('Deep').turn({ prompt: 'deep four', usage })
    const inside = fork.fork(1).title('Inside').turn({ prompt: 'inside two', usage })
    return { world, root, fork, deep, inside }
  }

  test('each fork hangs at its true turn, and no turn counts twice', async () => {
    const { world, root, fork, deep, inside } = await family()
    await world.sync()
    const tree = treeOf(world, deep.id)
    expect(shape(tree)).toEqual([
      [root.id, undefined, [1, 2, 3]], [inside.id, [root.id, 1], [2]], [fork.id, [root.id, 2], [3, 4]], [deep.id, [fork.id, 3], [4]],
    ])
    expect(sumStats(tree.branches).usage).toMatchObject({ input: 700, output: 70 })
    expect(occurrences(world.read('Root.canvas'), '1 · one')).toBe(1)
    expect(world.brokenLinks()).toEqual([])
  })

  test('the turns of a session that disappears pass to its oldest fork, and its cards stay put', async () => {
    const { world, root, fork, deep, inside } = await family()
    await world.sync()
    const before = cardWith(world.canvas('Root.canvas'), '2 · two')
    root.remove()
    await world.sync()
    const expected = [[fork.id, undefined, [1, 2, 3, 4]], [inside.id, [fork.id, 1], [2]], [deep.id, [fork.id, 3], [4]]]
    expect(shape(treeOf(world, deep.id))).toEqual(expected)
    expect(treeOf(world, deep.id).branches.map(({ sourceGone }) => sourceGone)).toEqual([true, true, false])
    expect(world.read('/Root.md')).toMatch(/grove_state: gone[^]*no longer in DSH[^]*Answer to: three/)
    expect(world.read('/Fork.md')).toMatch(/came from is no longer in DSH[^]*Answer to: one/)
    expect(cardWith(world.canvas('Root.canvas'), '2 · two')).toMatchObject({ id: before.id, x: before.x, y: before.y })
    expect(world.brokenLinks()).toEqual([])

    await world.restart('cache.db')
    const late = fork.fork(1).turn('late two')
    await world.sync()
    expect(treeOf(world, late.id).id).toBe(root.id)
    expect(shape(treeOf(world, late.id))).toEqual(expect.arrayContaining([...expected, [late.id, [fork.id, 1], [2]]]))
  })

  test('a fork whose source goes moves to the nearest living ancestor', async () => {
    const { world, root, fork, deep } = await family()
    await world.sync()
    fork.remove()
    await world.sync()
    expect(treeOf(world, deep.id).branches.find(({ id }) => id === deep.id)).toMatchObject({ parent: { id: root.id, turn: 2 }, sourceGone: true })
    expect(world.read('/Deep.md')).toContain('Answer to: fork three')
  })

  test('forks of a source that was gone before Grove saw it still share a tree', async () => {
    const { world, root, fork, deep, inside } = await family()
    root.remove()
    await world.sync()
    expect(shape(treeOf(world, deep.id)).map(([id]) => id)).toEqual([fork.id, inside.id, deep.id])
  })

  test('a session that comes back is no longer marked as gone', async () => {
    const { world, root } = await family()
    await world.sync()
    const before = world.read('/Root.md')
    const away = join(scratch('away'), 'log')
    renameSync(dirname(root.path), away)
    await world.sync()
    renameSync(away, dirname(root.path))
    await world.sync()
    expect(world.read('/Root.md').replace(/grove_rev.*/, '')).toBe(before.replace(/grove_rev.*/, ''))
    expect(world.brokenLinks()).toEqual([])
  })

  test('subagents sit at the turn that started them', async () => {
    const world = await createWorld({ dialect })
    const root = world.logs.create({ title: 'Root' }).turn('one')
    const turn = root.begin('two')
    const children = [turn.subagent({ label: 'Audit', prompt: 'audit' }), turn.subagent({ label: 'Judge', prompt: 'judge', forked: true })]
    turn.finish('done').turn('three')
    await world.sync()
    const [branch, ...subagents] = treeOf(world, root.id).branches
    expect(subagents.map(({ title, kind, parent, turns }) => [title, kind, parent.turn, turns.length])).toEqual([['Audit', 'subagent', 2, 1], ['Judge', 'subagent', 2, 1]])
    expect(branch.turns[1].points.map(({ childId }) => childId)).toEqual(children.map(({ id }) => id))
  })

  test('siblings that changed one file are warned, and a fork that saw the change is not', async () => {
    const world = await createWorld({ dialect })
    const writing = (prompt, file_path) => ({ prompt, tools: [{ name: 'write', args: { file_path } }] })
    const root = world.logs.create({ title: 'Root' }).turn(writing('one', '/srv/project/base.js'))
    root.fork().title('A').turn(writing('a', 'shared.js')).turn(writing('a again', 'base.js'))
    root.fork().title('B').turn(writing('b', './shared.js'))
    await world.sync()
    expect(world.read('/A.md')).toMatch(/`shared.js` ⚠ Also changed by \[\[.*\|B\]\]\n> - `base.js`\n/)
    expect(world.read('/Root.md')).not.toContain('⚠')
  })
})

test('a turn cut midway by a format 4 fork is the child’s own, and its tokens are not counted again', async () => {
  const world = await createWorld({ dialect: 'v4' })
  const root = world.logs.create().turn({ prompt: 'one', usage }).turn({ prompt: 'two', tools: [{ name: 'read' }], usage })
  const cut = root.fork(2, { midTurn: true }).turn({ prompt: 'three', usage })
  const after = cut.fork(2).turn({ prompt: 'other three', usage })
  await world.sync()
  const tree = treeOf(world, root.id)
  expect(shape(tree)).toEqual([[root.id, undefined, [1, 2]], [cut.id, [root.id, 1], [2, 3]], [after.id, [cut.id, 2], [3]]])
  expect(tree.branches[1].turns[0].status).toBe('forked')
  expect(sumStats(tree.branches).usage.input).toBe(400)
})

test('when DSH converts a log to format 4, notes, links and cards stay on their turns', async () => {
  const play = logs => {
    const root = logs.create({ title: 'Root' }).turn('one').turn('two')
    return { root, fork: root.fork(1).title('Fork').turn('other') }
  }
  const world = await createWorld({ dialect: 'v0' })
  const { root, fork } = play(world.logs)
  world.grove.annotations.change(root.id, () => ({ turnNotes: { 2: 'Remember this' } }))
  await world.sync()
  const before = world.files()

  // The same conversation in the newer format: the same ids and times, at other sequence numbers.
  const converted = play(logBuilder(scratch('converted'), { dialect: 'v0', zstd: false })).root
  const [header, ...events] = readFileSync(converted.path, 'utf8').trim().split('\n').map(line => JSON.parse(line))
  const rows = [{ ...header, version: 4, isSeeded: false }, { type: 'job/started', seq: 0, time: header.createdAt, data: {} }, ...events.map(event => ({ ...event, seq: event.seq + 1 }))]
  writeFileSync(join(dirname(root.path), 'session.v4.jsonl'), rows.map(row => `${JSON.stringify(row)}\n`).join(''))
  await world.sync()
  expect(world.grove.library.sessions.get(root.id)!.header.version).toBe(4)
  expect(world.files()).toEqual(before)
  await world.restart('cache.db')
  await world.sync()
  expect(treeOf(world, fork.id).branches[1].parent).toEqual({ id: root.id, turn: 1 })
  expect(world.files()).toEqual(before)
})

test('logs recorded from real DSH make the trees that were played', async () => {
  const world = await createWorld({ home: copyFixtureHome() })
  await world.sync()
  const ids = fixtureIds()
  expect(shape(treeOf(world, ids.main))).toEqual([
    [ids.main, undefined, [1, 2, 3]],
    [ids.forkInsideInheritedPrefix, [ids.main, 1], [2]],
    [ids.forkArchived, [ids.main, 1], [2]],
    [ids.fork, [ids.main, 2], [3, 4]],
    [ids.forkOfFork, [ids.fork, 3], [4]],
    [ids.forkUntouched, [ids.main, 3], []],
  ])
  expect(treeOf(world, ids.main).branches.filter(({ archived }) => archived).map(({ id }) => id)).toEqual([ids.forkArchived])
  for (const name of ['subagents', 'workflow']) {
    const [root, ...children] = treeOf(world, ids[name]).branches
    expect(root.turns.flatMap(({ points }) => points.flatMap(({ childId }) => childId ?? [])).sort()).toEqual(children.map(({ id }) => id).sort())
  }
  expect(treeOf(world, ids.blank)).toBeUndefined()
  expect([world.problems(), world.brokenLinks()]).toEqual([[], []])
})

test('a corrupt log and a second copy of a log are reported, and stop nothing', async () => {
  const world = await createWorld()
  const good = world.logs.create({ title: 'Good' }).turn('one')
  const bad = world.logs.create({ title: 'Bad' }).turn('one')
  await world.sync()
  appendFileSync(bad.path, 'this is no zstd frame')
  cpSync(dirname(good.path), `${dirname(good.path)}-copy`, { recursive: true })
  good.turn('two')
  await world.sync()
  expect(world.status().problems.map(({ message }) => message).sort()).toEqual(expect.arrayContaining([expect.stringContaining('corrupt'), expect.stringContaining('second copy')]))
  expect(world.read('/Good.md')).toContain('Answer to: two')
  await world.restart('cache.db')
  await world.sync()
  expect(world.read('/Bad.md')).not.toContain('gone')
})

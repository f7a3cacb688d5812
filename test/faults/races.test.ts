import { holdFiles } from '../../dsh-plugin/store/holds.ts'
import { scratch } from '../harness/paths.ts'
import { createWorld, occurrences } from '../vault/world.ts'

// Orders of events that real processes reach only by chance, played step by step in this one.

test('a log that grows between one process’s look and its read loses no turn in the other', async () => {
  const world = await createWorld()
  const other = await createWorld({ home: world.home, vault: world.vault })
  const log = world.logs.create({ title: 'Race' }).turn('one')
  const { families } = await other.grove.library.scan()
  await world.sync()
  log.turn('two').turn('three')
  await other.grove.library.read(families[0]![0]!)
  log.turn('four')
  await world.sync()
  expect(['one', 'two', 'three', 'four'].map(word => occurrences(world.read('/Race.md'), `Answer to: ${word}`))).toEqual([1, 1, 1, 1])
})

test('a new title moves no file that has unsaved edits, until they are saved and merged', async () => {
  const world = await createWorld()
  const log = world.logs.create({ title: 'Old' }).turn('one').turn('two')
  await world.sync()
  const [path, open] = [world.path('/Old.md'), world.read('/Old.md')]
  holdFiles(world.grove.state.db, 'obsidian', [path])
  log.title('New').fork(1).turn('aside')
  await world.sync()
  expect(world.paths()).toContain(path)
  world.save(path, `${open}\nTyped meanwhile\n`)
  holdFiles(world.grove.state.db, 'obsidian', [])
  await world.sync(30_000)
  expect([world.read('/New.md').includes('Typed meanwhile'), world.paths().filter(path => path.includes('Old')), world.brokenLinks()]).toEqual([true, [], []])
})

test('a stale save is mended though another process writes to the state while it waits', async () => {
  const world = await createWorld()
  const other = await createWorld({ home: world.home, vault: world.vault })
  const log = world.logs.create({ title: 'Stale' }).turn('one').turn('two')
  await world.sync()
  const [path, older] = [world.path('Stale.canvas'), world.read('Stale.canvas')]
  log.turn('three')
  await world.sync()
  holdFiles(world.grove.state.db, 'obsidian', [path])
  world.save(path, older)
  await world.sync()
  holdFiles(other.grove.state.db, 'obsidian', [])
  world.shelves.records.reload()
  await world.sync(30_000)
  expect(world.read('Stale.canvas')).toContain('three')
})

describe('settings that change in the middle of a long pass hold for the rest of it', () => {
  async function longPass(settings: object) {
    const world = await createWorld()
    for (let n = 0; n < 300; n++) world.logs.create({ title: `Tree ${n}` }).turn('private')
    let before: string[] | undefined
    world.grove.events.on('status', ({ progress }) => {
      if (before || !progress?.done) return
      before = world.paths()
      world.configure(settings)
    })
    await world.sync()
    expect(world.paths().filter(path => path.includes('Tree'))).toEqual(before)
  }

  test('an exclusion', () => longPass({ exclude: { workspaces: ['project'] } }))
  test('another vault', () => longPass({ vault: scratch('vault') }))
})

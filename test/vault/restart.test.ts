import { statSync, utimesSync } from 'node:fs'
import { extname, join } from 'node:path'
import * as fc from 'fast-check'
import { openGrove } from '../../dsh-plugin/grove.ts'
import { findHome } from '../../dsh-plugin/home.ts'
import { fileSource } from '../../dsh-plugin/logs/sources.ts'
import { readLogs } from '../../dsh-plugin/doors/cli/open-home.ts'
import { lineageStore } from '../../dsh-plugin/store/lineage.ts'
import { cli } from '../cli/run.ts'
import { writeFiles } from '../harness/paths.ts'
import { startGrove } from '../research/world.ts'
import { createWorld } from './world.ts'

async function planted(settings = {}) {
  const world = await createWorld({ settings })
  const [log, other] = ['Cache', 'Other'].map(title => world.logs.create({ title }).turn(`${title} one`).turn(`${title} two`))
  await world.sync()
  return { world, log, other }
}

/** What a process that does not write the vault does, such as a second DSH. */
async function elsewhere(home: string, work: (grove) => unknown) {
  const grove = openGrove(findHome(home), fileSource(join(home, 'sessions')))
  await work(grove)
  grove.close()
}

/** Restarts and syncs. Returns the trees that were looked at. */
async function restarted(world) {
  await world.restart()
  const tree = jest.spyOn(world.grove.forest, 'tree')
  await world.sync()
  return [...new Set(tree.mock.calls.map(([id]) => id).filter(Boolean))]
}

const archive = (home: string, archivedSessionIds: string[]) => writeFiles(home, { 'storages/workspace.json': JSON.stringify({ global: { archivedSessionIds } }) })

test('a start after a clean stop looks at no tree, again and again', async () => {
  const { world, log } = await planted()
  archive(world.home, [log.fork(1).turn('aside').id])
  world.grove.annotations.change(log.id, stored => ({ ...stored, note: 'Mine' }))
  await world.sync()
  expect([await restarted(world), await restarted(world)]).toEqual([[], []])
})

test('it looks only at the tree whose log has grown', async () => {
  const { world, log } = await planted({ formats: ['canvas'] })
  log.turn('three')
  await world.restart()
  const items = jest.spyOn(world.grove.cache, 'items')
  await world.sync()
  expect([new Set(items.mock.calls.map(([turn]) => turn.session)), world.read('/Cache.md').includes('three')]).toEqual([new Set([log.id]), true])
})

test('a start with nothing new changes no file, not even a database', async () => {
  const { world } = await planted()
  world.close()
  const revisions = () => ['state.db', 'cache.db'].map(name => statSync(join(world.home, 'grove', name)).mtimeMs)
  expect(cli(['sync', '--home', world.home]).status).toBe(0)
  const before = revisions()
  expect([cli(['sync', '--home', world.home]).stdout, revisions()]).toEqual([expect.stringContaining(' 0 files'), before])
})

test('a start after a write and a crash looks at every tree, though all is as it was at the last clean stop', async () => {
  const { world, log, other } = await planted()
  await restarted(world)
  world.grove.annotations.change(log.id, () => ({ note: 'For a moment' }))
  await world.sync()
  expect(world.read('/Cache.md')).toContain('For a moment')
  world.grove.annotations.change(log.id, () => ({}))
  jest.spyOn(world.shelves.records, 'leaveWord').mockImplementation(() => {})
  expect((await restarted(world)).sort()).toEqual([log.id, other.id].sort())
  expect(world.read('/Cache.md')).not.toContain('For a moment')
})

test('a turn that was read just before a pass failed is written at the next start', async () => {
  const { world, log } = await planted()
  log.turn('three')
  const { refresh } = world.grove.annotations
  jest.spyOn(world.grove.annotations, 'refresh').mockImplementationOnce(refresh).mockImplementationOnce(() => { throw new Error('database is locked') })
  await expect(world.sync()).rejects.toThrow('locked')
  await restarted(world)
  expect(world.read('/Cache.md')).toContain('Answer to: three')
})

describe('what changes behind the back of the process that writes the vault is written at the next start', () => {
  test('a turn that another process has read', async () => {
    const { world, log } = await planted()
    log.turn('three')
    await elsewhere(world.home, readLogs)
    await restarted(world)
    expect(world.read('/Cache.md')).toContain('Answer to: three')
  })

  test('a note', async () => {
    const { world, log } = await planted()
    await elsewhere(world.home, ({ annotations }) => annotations.change(log.id, stored => ({ ...stored, note: 'From next door' })))
    await restarted(world)
    expect(world.read('/Cache.md')).toContain('From next door')
  })

  test('an edge', async () => {
    const { world, log } = await planted()
    const copy = log.fork().title('Copy').turn('three')
    await world.sync()
    await elsewhere(world.home, ({ state }) => lineageStore(state.db).addEdge({ child: copy.id, parent: log.id, turn: 2, kind: 'clone' }))
    await restarted(world)
    expect(world.read('/Copy.md')).toContain('grove_kind: clone')
  })

  test('the archive', async () => {
    const { world, log } = await planted()
    for (const ids of [[log.id], []]) {
      archive(world.home, ids)
      await restarted(world)
      expect(world.read('/Cache.md').includes('grove_archived')).toBe(ids.length > 0)
    }
  })

  test('a setting', async () => {
    const { world } = await planted({ formats: [] })
    world.configure({ formats: ['canvas'] })
    await restarted(world)
    expect(world.paths().filter(path => path.endsWith('.canvas'))).toHaveLength(2)
  })

  test('the steps of a turn that never ended', async () => {
    const { world, log } = await planted({ level: 'standard' })
    const open = log.begin('three')
    await world.sync()
    open.step({ text: 'Half way there.', tools: [{ name: 'read' }] })
    await world.sync()
    world.close()
    expect(cli(['sync', '--home', world.home]).status).toBe(0)
    expect(world.read('/Cache.md')).toContain('Half way there.')
  })
})

test('after a start, a link from another tree still follows a new title', async () => {
  const { world, log } = await planted()
  const copy = log.fork().title('Copy').turn('three')
  lineageStore(world.grove.state.db).addEdge({ child: copy.id, parent: log.id, turn: 2, kind: 'clone' })
  await world.sync()
  await restarted(world)
  log.title('Renamed')
  await world.sync()
  expect([world.read('/Copy.md').includes('|Renamed'), world.brokenLinks()]).toEqual([true, []])
})

test('with the cache lost, a link to a tree that is read later is there in the end', async () => {
  const { world, log, other } = await planted()
  world.grove.annotations.change(other.id, stored => ({ ...stored, returns: [{ source: log.id, through: 2, target: other.id, after: 1, at: 1 }] }))
  utimesSync(log.path, new Date(0), new Date(0))
  await world.sync()
  await world.restart('cache.db')
  await world.sync()
  expect(world.read('/Other.md')).toMatch(/Brought back from \[\[.*Cache/)
})

test('a start shows again that excluded files are in the vault', async () => {
  const { world, log } = await planted()
  world.configure({ exclude: { conversations: [log.id] } })
  await world.sync()
  await restarted(world)
  expect(world.problems()).toEqual(['excluded'])
})

test('an export that is asked for while the history is being read has every branch', async () => {
  const first = await startGrove()
  await first.stop()
  const root = first.logs.create({ title: 'Old' }).turn('one')
  root.fork().turn('an old fork')
  for (let n = 0; n < 60; n++) first.logs.create().turn(`newer ${n}`)
  const { call } = await startGrove(first)
  expect((await call('export', { sessionId: root.id, format: 'outline', scope: 'tree' })).text).toContain('an old fork')
})

const STEPS = ['turn', 'tree', 'fork', 'clone', 'title', 'note', 'mark', 'return', 'read', 'hide', 'archive', 'remove', 'move', 'formats', 'exclude', 'restart', 'restart'] as const

test('after any changes and clean stops, a look at every tree finds nothing to write', () =>
  fc.assert(fc.asyncProperty(fc.constantFrom('v0', 'v4'), fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(), fc.boolean()), { minLength: 8, maxLength: 20 }), async (dialect, steps) => {
    const world = await createWorld({ dialect })
    const logs = ['A', 'B'].map(title => world.logs.create({ title }).turn('one').turn('two'))
    const change = (id: string, fields: object) => world.grove.annotations.change(id, stored => ({ ...stored, ...fields }))
    await world.sync()
    for (const [n, [step, pick, syncs]] of steps.entries()) {
      const [log, other] = [pick, pick + 1].map(at => logs[at % logs.length])
      if (step === 'turn') log.turn(`turn ${n}`)
      if (step === 'tree') logs.push(world.logs.create({ title: `Tree ${n}` }).turn('one'))
      if (step === 'fork' || step === 'clone') logs.push(log.fork(1).turn(`${step} ${n}`))
      if (step === 'clone') lineageStore(world.grove.state.db).addEdge({ child: logs.at(-1).id, parent: log.id, turn: 1, kind: 'clone' })
      if (step === 'title') log.title(`Title ${n}`)
      if (step === 'note') change(log.id, { note: `Note ${n}`, turnNotes: { 1: `On one ${n}` } })
      if (step === 'mark') change(log.id, { mark: { kind: 'kept', reason: `Reason ${n}` } })
      if (step === 'return') for (const { id } of [log, other]) change(id, { returns: [{ source: log.id, through: 1, target: other.id, after: 1, at: n }] })
      if (step === 'read') change(log.id, { readTurn: 1 + pick % 3 })
      if (step === 'hide') change(log.id, { hidden: pick % 3 > 0 })
      if (step === 'archive') archive(world.home, pick % 3 ? [log.id] : [])
      if (step === 'remove' && logs.length > 2) logs.splice(logs.indexOf(log), 1)[0].remove()
      if (step === 'move') world.move(world.paths()[pick % world.paths().length], `Mine/${n}${extname(world.paths()[pick % world.paths().length])}`)
      if (step === 'formats') world.configure(pick % 2 ? { formats: ['canvas', 'home'] } : {})
      if (step === 'exclude') world.configure({ exclude: { conversations: [log.id] } })
      if (step === 'restart') await world.restart()
      if (syncs) await world.sync()
    }
    await world.sync(3000)
    const before = world.files()
    world.shelves.records.announce(() => {})
    await world.sync(3000)
    expect(world.files()).toEqual(before)
    world.close()
  }), { seed: 20270102, numRuns: Number(process.env.GROVE_PROPERTY_RUNS ?? 30) }))

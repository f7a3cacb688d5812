import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { estimateFiles } from '../../dsh-plugin/vault/estimate.ts'
import { removeExcluded } from '../../dsh-plugin/vault/mending.ts'
import { scratch, writeFiles } from '../harness/paths.ts'
import { cardWith, createWorld, overlaps } from './world.ts'

const everything = world => JSON.stringify(world.files())
const withTool = { prompt: 'one', reasoning: 'PONDERING', tools: [{ name: 'bash', args: { command: 'ls src' }, result: 'TOOL-OUTPUT' }] }

test('tool output and reasoning reach the vault only at the full level', async () => {
  const world = await createWorld()
  world.logs.create({ title: 'Tools' }).turn(withTool).turn('two')
  const shown = []
  for (const level of ['compact', 'standard', 'full', 'compact']) {
    world.configure({ level })
    await world.sync()
    shown.push(['ls src', 'TOOL-OUTPUT', 'PONDERING'].filter(text => everything(world).includes(text)))
  }
  expect(shown).toEqual([[], ['ls src'], ['ls src', 'TOOL-OUTPUT', 'PONDERING'], []])
})

test('folder, formats and language apply at the next pass', async () => {
  const world = await createWorld({ settings: { formats: ['canvas'] } })
  world.logs.create({ title: 'Cache' }).turn('one').turn('two')
  await world.sync()
  world.configure({ folder: 'AI\\对话', language: 'zh', formats: ['canvas', 'outline'] })
  await world.sync()
  expect(world.paths().map(path => path.replace(/ \(\w+\)/, ''))).toEqual(['Cache - 大纲.md', 'Cache.canvas', 'Cache.md'].map(name => `AI/对话/project/Cache/${name}`))
  expect([world.read('Cache.canvas').includes('查看全文'), world.brokenLinks()]).toEqual([true, []])
})

test.each([
  [{ level: 'everything' }, '"level"'],
  [{ folder: '../outside' }, '"folder"'],
  [{ vault: 'relative/path' }, '"vault"'],
  [{ exclude: { workspace: ['x'] } }, '"exclude".*workspace'],
  [{ excludes: {} }, 'excludes'],
])('the bad setting %j is named, and the last good ones stay, over a restart too', async (bad, named) => {
  const world = await createWorld({ settings: { folder: 'Good' } })
  world.configure(bad)
  await world.restart()
  world.logs.create().turn('one')
  await world.sync()
  expect(world.status().problems).toMatchObject([{ code: 'settings', message: expect.stringMatching(named) }])
  expect(new Set(world.paths().map(path => path.split('/')[0]))).toEqual(new Set(['Good']))
})

test('a new vault is filled with counted progress, though no log is left to read', async () => {
  const world = await createWorld()
  for (let n = 0; n < 150; n++) world.logs.create().turn('one').turn('two')
  await world.sync()
  const seen = []
  world.grove.events.on('status', ({ state, progress }) => seen.push([state, progress?.total]))
  world.configure({ vault: scratch('other') })
  await world.sync()
  expect([seen[0], seen.at(-1)]).toEqual([['syncing', 151], ['current', undefined]])
})

test('settings saved with a byte order mark and CRLF read the same', async () => {
  const world = await createWorld()
  writeFileSync(world.grove.home.settings, `\ufeff${JSON.stringify({ folder: 'Windows', vault: world.vault }, null, 2).replaceAll('\n', '\r\n')}`)
  world.logs.create().turn('one')
  await world.sync()
  expect([world.problems(), world.paths()[0]]).toEqual([[], expect.stringMatching(/^Windows\//)])
})

test('old trees stay out until they are used again, and the estimate is right', async () => {
  const world = await createWorld({ settings: { historyDays: 30 } })
  const old = world.logs.create({ title: 'Old' }).turn('one').turn('two')
  world.logs.wait(Date.now() - Date.UTC(2026, 2, 3))
  world.logs.create({ title: 'New' }).turn('one').turn('two')
  await world.sync()
  expect(everything(world)).not.toContain('Old')
  expect(estimateFiles(world.grove.forest, world.grove.configuration().settings)).toBe(world.paths().length)
  old.turn('three')
  await world.sync()
  expect(world.read('/Old.md')).toContain('Answer to: one')
})

describe.each(['v0', 'v4'] as const)('exclusions in format %s', dialect => {
  async function secretive(exclude = () => ({})) {
    const world = await createWorld({ dialect })
    const open = world.logs.create({ title: 'Open' }).turn('public one').turn('public two')
    const secret = open.fork(1).title('PRIVATE title')
    const turn = secret.begin('PRIVATE prompt')
    turn.subagent({ label: 'PRIVATE task', prompt: 'PRIVATE work' })
    turn.finish('PRIVATE answer').fork().turn('built on PRIVATE')
    world.logs.create({ title: 'PRIVATE elsewhere', cwd: '/srv/clients/bank' }).turn('PRIVATE').fork().turn('PRIVATE too')
    const excluding = { exclude: { conversations: [secret.id], workspaces: ['/srv/clients/'], ...exclude() } }
    return { world, secret, excluding }
  }

  test('cover forks, subagents and overviews, also once the source is gone', async () => {
    const { world, secret, excluding } = await secretive(() => ({ workspaces: ['Bank'] }))
    world.configure(excluding)
    await world.sync()
    expect(everything(world)).toContain('public two')
    secret.remove()
    await world.restart('cache.db')
    await world.sync()
    expect(everything(world)).not.toMatch(/PRIVATE|bank/i)
  })

  test('offer to take out what was written, and lose none of it', async () => {
    const { world, excluding } = await secretive()
    await world.sync()
    const path = world.path('/PRIVATE title.md')
    world.edit(path, text => `${text}\nMy remark.\n`)
    world.configure(excluding)
    await world.sync(1000)
    expect(world.problems()).toEqual(['excluded'])
    const { trash } = removeExcluded(world.shelves, world.grove)
    await world.sync(1000)
    expect(everything(world)).not.toMatch(/PRIVATE|bank/i)
    expect([world.problems(), world.brokenLinks(), readFileSync(join(trash, path), 'utf8').includes('My remark.')]).toEqual([[], [], true])
  })
})

test.each([[['canvas', 'mindmap', 'outline', 'forest', 'home']], [[]]])('an excluded fork leaves the views of a tree of one turn, with the formats %j', async formats => {
  const world = await createWorld()
  const fork = world.logs.create({ title: 'Open' }).turn('public').fork().turn('PRIVATE')
  await world.sync()
  world.configure({ formats, exclude: { conversations: [fork.id] } })
  await world.sync()
  removeExcluded(world.shelves, world.grove)
  await world.sync()
  expect(everything(world)).not.toContain('PRIVATE')
  expect(world.read('/Open.md')).toContain('Answer to: public')
})

describe('templates', () => {
  async function withTemplate(source: string) {
    const world = await createWorld()
    world.logs.create({ title: 'Cache' }).turn('one').turn('two')
    await world.sync()
    writeFiles(world.grove.home.templates, { 'turn.liquid': source })
    await world.sync()
    return world
  }

  test('an override applies, and turns keep their anchors', async () => {
    const world = await withTemplate('\ufeff### Round {{ number }}\r\n\r\n{% for entry in entries %}\r\n{{ entry.text }}\r\n\r\n{% endfor %}\r\n')
    expect(world.read('/Cache.md')).toContain('### Round 2\n\ntwo\n\nAnswer to: two\n\n^turn-2')
    expect([world.problems(), world.brokenLinks()]).toEqual([[], []])
  })

  test.each(['{% if number %}', '{{ nothing }}', '{{ title | nofilter }}', '{% include "/etc/hostname" %}'])('%s gives its line, and ours is used', async broken => {
    const world = await withTemplate(`one\ntwo\n${broken}\n`)
    expect(world.status().problems).toMatchObject([{ code: 'template', message: expect.stringMatching(/turn\.liquid.*line 3/) }])
    expect(world.read('/Cache.md')).toContain('## 2 · two')
  })
})

test('the overviews show what waits, what failed and every branch', async () => {
  const world = await createWorld()
  const root = world.logs.create({ title: 'Cache' }).turn({ prompt: 'one', usage: { inputTokens: 1000, outputTokens: 500 } })
  root.fork().title('Redis').turn({ prompt: 'two', answer: 'Redis works.', usage: { inputTokens: 500, outputTokens: 0 } })
  const asking = world.logs.create({ title: 'Asking' })
  asking.begin('deploy')
  asking.append('approval/asked', { id: 'a', toolName: 'bash', reason: 'needs the network' })
  world.logs.create({ title: 'Broken', cwd: '/other/project' }).begin('go').finish(undefined, { kind: 'error', error: { message: 'Out of credit' } })
  await world.sync()

  const home = world.read('DSH/Grove.md')
  expect(home).toMatch(/Waiting for you\n\n- \[\[.*#\^turn-1\|.*\]\] · .*needs the network/)
  expect(home).toMatch(/Failed\n\n- \[\[.*#\^turn-1\|.*\]\] · Out of credit/)
  expect(home).toMatch(/\\\|Cache\]\] \| project \| 2 \| 2 \| 2K \|/)
  expect(home).toMatch(/Never brought back\n\n- \[\[.*\|Redis\]\]/)

  const forests = world.paths().filter(path => path.endsWith('Forest.canvas'))
  expect(forests).toHaveLength(2)
  const forest = world.canvas(forests.find(path => world.files()[path].includes('Redis'))!)
  expect(cardWith(forest, 'Redis').text).toMatch(/Redis works\.[^]*completed/)
  expect([cardWith(forest, 'without branches').text.includes('waiting for you'), forest.edges.length, overlaps(forest)]).toEqual([true, 1, []])

  const properties = parse(world.read('/Redis.md').split('---')[1])
  expect(parse(world.read('.base')).views[0].order.filter(column => !(column in properties))).toEqual(['file.name'])
  expect(world.brokenLinks()).toEqual([])
})

test('a format that is turned on later is linked from the canvas', async () => {
  const world = await createWorld({ settings: { formats: ['canvas'] } })
  world.logs.create({ title: 'Cache' }).turn('one').turn('two')
  await world.sync()
  world.configure({ formats: ['canvas', 'mindmap'] })
  await world.sync()
  expect(world.read('.canvas')).toContain('Cache - Map|Map]]')
})

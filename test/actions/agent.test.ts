import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cli } from '../cli/run.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { type Log, logBuilder } from '../harness/logs.ts'
import { call, hold } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { byToken, promptsIn } from './doors.ts'

let dsh: Dsh
let app: string
let main: string
let long: Log
let elsewhere: Log
let asked = 0

/** What the model is shown when it calls the tool. */
async function mindTree(sessionId: string, args: object, name = 'mind_tree'): Promise<string> {
  await dsh.say(sessionId, `Draw ${++asked}.`, call(name, args), 'Drawn.')
  return lastResult()
}
const lastResult = (): string => dsh.model.requests.findLast(({ kind }) => kind === 'chat')!.messages.findLast(({ role }) => role === 'tool')!.text
async function newestFork(): Promise<string> {
  const { items } = await dsh.rpc<{ items: { sessionIds: string[] }[] }>('workspace.list')
  return items.find(({ sessionIds }) => sessionIds.includes(main))!.sessionIds[0]!
}

/** A plugin that owns these names, and registers them after `delay` milliseconds. */
function rival(name: string, command: string, tool: string, delay: number): string {
  const folder = join(dsh.folder, name)
  writeFiles(folder, {
    'package.json': JSON.stringify({ name, version: '1.0.0', type: 'module', main: 'index.js', dsh: { bundle: { patch: './cordis.patch.yml' } } }),
    'cordis.patch.yml': `- insert: [{ id: ${name}, name: ${name} }]\n`,
    'index.js': `export const inject = ['commands', 'tools']
      export async function apply(ctx) {
        if (${delay}) await new Promise(resume => setTimeout(resume, ${delay}))
        ctx.commands.register({ name: '${command}', description: 'Theirs', handler: () => ({ kind: 'success', text: '${name}' }) })
        const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
        ctx.tools.register({ name: '${tool}', description: 'Theirs', parameters: { type: 'object', properties: {} }, output, execute: async () => '${name}' })
      }`,
  })
  return folder
}

beforeAll(async () => {
  dsh = await createDsh()
  app = dsh.workspace('app', { 'mine.md': 'My own words' })
  writeFiles(dsh.home, { 'grove/settings.json': '{ "language": "en" }' })
  long = logBuilder(dsh.home, { cwd: app }).create({ title: 'Long' })
  for (let n = 1; n <= 200; n++) long.turn({ prompt: `Question ${n} ${'about this '.repeat(15)}`, answer: 'It is so. '.repeat(30) })
  elsewhere = logBuilder(dsh.home, { cwd: dsh.workspace('private'), seed: 2 }).create({ title: 'Salaries' }).turn('Who earns most?')
  await Promise.all([dsh.install(packedPlugin().tarball, 'web'), dsh.install(packedPlugin().tarball, 'headless')])
  await dsh.start()
  main = await dsh.session(app)
  dsh.model.title('one', 'Slow app')
  for (const prompt of ['one', 'two']) await dsh.say(main, prompt)
})
afterAll(() => dsh.dispose())

test('/fork, /clone and /tree work as text alone', async () => {
  expect(await dsh.command(main, '/fork')).toBe('Usage: /fork <turn | last> [prompt]\n1. one\n2. two')
  await expect(dsh.command(main, '/fork try this')).rejects.toThrow('Usage: /fork')
  await expect(dsh.command(main, '/fork 7')).rejects.toThrow('has no turn 7')
  expect(await dsh.command(main, '/clone Spare')).toContain('"Spare"')
  expect(promptsIn(dsh.home, await newestFork())).toEqual(['one', 'two'])
  expect(await dsh.command(main, '/fork last')).toContain('after turn 2')
  const commandEvents = (await dsh.history(await newestFork())).filter(({ type }) => type.startsWith('command/'))
  expect(commandEvents.slice(-2).map(({ type }) => type)).toEqual(['command/run', 'command/done'])

  expect(await dsh.command(main, '/fork 1 Try Redis')).toMatch(/"Try Redis".*does not rewind files/)
  const redis = await newestFork()
  await dsh.turnEnd(redis, 2)
  expect((await dsh.command(redis, '/tree')).replace(/\([\da-f]{8}/g, '(id')).toBe([
    'Slow app (id · 2 turns · unread)',
    '├─ Try Redis (id · after turn 1 · 1 turn) ← you are here',
    '└─ Slow app · branch 1 (id · after turn 2 · 0 turns)',
  ].join('\n'))
  expect(await dsh.command(main, '/tree all')).toMatch(/^Spare[^]*^Long/m)
  expect(await dsh.command(main, '/tree mindmap')).toContain('```mermaid')
})

test('/bring-back shows a draft, and only a second command sends it', async () => {
  const redis = await newestFork()
  const { fallback } = dsh.model
  await expect(dsh.command(redis, '/bring-back send')).rejects.toThrow('There is no draft')
  await expect(dsh.command(main, '/bring-back')).rejects.toThrow('Name a target')
  dsh.model.fallback = 'Redis halves the latency.'
  const before = (await dsh.history(main)).length
  expect(await dsh.command(redis, '/bring-back about the latency')).toMatch(/Draft for "Slow app", written by deepseek[^]*Redis halves the latency\./)
  dsh.model.fallback = fallback
  expect(dsh.model.requests.at(-1)!.messages.at(-1)!.text).toContain('the latency')
  await expect(dsh.command(redis, '/bring-back send to abcd')).rejects.toThrow('Usage')
  expect(await dsh.history(main)).toHaveLength(before)

  expect(await dsh.command(redis, '/bring-back send Redis halves it, measured.')).toBe('Sent to "Slow app".')
  await dsh.turnEnd(main, 3)
  expect(dsh.model.requests.at(-1)).toMatchObject({ sessionId: main, prompt: expect.stringContaining('Redis halves it, measured.') })
  await expect(dsh.command(redis, '/bring-back send')).rejects.toThrow('There is no draft')
  await until(async () => (await dsh.command(main, '/tree')).includes('brought back'))

  expect(await dsh.command(redis, `/bring-back to ${long.id.slice(8, 16)}`)).toContain('Draft for "Long"')
  await dsh.command(redis, '/bring-back cancel')
  await expect(dsh.command(redis, '/bring-back add')).rejects.toThrow('There is no draft')

  await dsh.command(redis, `/bring-back to ${long.id}`)
  expect(await dsh.command(redis, '/bring-back add For later.')).toContain('Added to "Long"')
  expect(dsh.events(long.id).map(({ type }) => type)).not.toContain('turn/start')
  expect(JSON.stringify((await dsh.history(long.id)).slice(-3))).toContain('For later.')
})

test('mind_tree shows the caller’s workspace only, up to 40,000 characters', async () => {
  expect(await mindTree(main, {})).toContain('Try Redis')
  expect(JSON.parse(await mindTree(main, { format: 'json', view: 'conversation', sessionId: '' })).turns[0].prompts).toEqual(['one'])
  const forest = await mindTree(main, { view: 'forest', format: 'titles' })
  expect([forest.includes('Spare'), forest.includes('Salaries')]).toEqual([true, false])
  expect(await mindTree(main, { sessionId: elsewhere.id })).toContain('DSH has no conversation')
  expect(await mindTree(main, { format: 7 })).toContain('format')
  const cut = await mindTree(main, { sessionId: long.id })
  expect([cut.length, cut]).toEqual([40_000, expect.stringMatching(/Question 1 [^]*\[Cut here/)])
})

test('mind_tree writes only where that agent may, and over no file that it has not read', async () => {
  expect(await mindTree(main, { sessionId: long.id, writeTo: 'maps/long.md' })).toContain('Wrote')
  expect(readFileSync(join(app, 'maps/long.md'), 'utf8')).toContain('Question 200')
  expect(await mindTree(main, { writeTo: 'maps/long.md' })).toContain('Wrote')
  expect(await mindTree(main, { writeTo: 'mine.md' })).not.toContain('Wrote')
  expect(readFileSync(join(app, 'mine.md'), 'utf8')).toBe('My own words')
  await dsh.command(main, '/permission read-only')
  expect(await mindTree(main, { writeTo: 'denied.md' })).toContain('read-only')
  expect(existsSync(join(app, 'denied.md'))).toBe(false)
})

test('mind_tree works in a headless profile', async () => {
  dsh.model.on('Map it', call('mind_tree', { view: 'forest', format: 'titles' }), call('mind_tree', { writeTo: 'headless.canvas', format: 'canvas' }), 'Mapped.')
  expect(await dsh.headless('Map it', app)).toContain('Mapped.')
  expect(dsh.model.requests.findLast(({ kind }) => kind === 'chat')!.messages.find(({ role }) => role === 'tool')!.text).toContain('Try Redis')
  expect(JSON.parse(readFileSync(join(app, 'headless.canvas'), 'utf8')).nodes).not.toEqual([])
})

test('a session that a headless DSH is running takes no prompt from another, and stops a purge', async () => {
  const slow = hold()
  dsh.model.on('Take your time', { text: 'Thinking', hold: slow })
  const run = dsh.headless('Take your time', app)
  await slow.reached
  const { sessionId } = dsh.model.requests.findLast(({ kind, prompt }) => kind === 'chat' && prompt === 'Take your time')!
  expect(await byToken(dsh, 'ask', { sessionId, prompt: 'Hello' })).toMatchObject({ status: 409, error: { code: 'writer-held' } })
  await dsh.stop()
  expect(cli(['purge', '--home', dsh.home]).status).toBe(1)
  slow.release()
  await run
  expect(cli(['purge', '--home', dsh.home]).status).toBe(0)
})

test('beside plugins that own its names, loaded before or after it, Grove takes a prefix', async () => {
  await dsh.install(rival('early', 'tree', 'early_tool', 0))
  await dsh.install(rival('late', 'fork', 'mind_tree', 1500))
  await dsh.start()
  await until(async () => await dsh.command(main, '/fork') === 'late')
  expect(await dsh.command(main, '/tree')).toBe('early')
  for (const { sessionId } of await dsh.sessions()) expect(await dsh.history(sessionId)).not.toEqual([])
  expect(await dsh.command(main, '/grove-tree')).toContain('Try Redis')
  expect(await dsh.command(main, '/grove-fork')).toContain('Usage: /grove-fork')
  expect(await dsh.command(main, '/clone')).toContain('Made the clone')
  expect(await mindTree(main, {})).toBe('late')
  expect(await mindTree(main, {}, 'grove_mind_tree')).toContain('Try Redis')
})

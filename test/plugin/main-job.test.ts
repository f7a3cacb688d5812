import { cpSync, existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { cli } from '../cli/run.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveStatus, nameVault, notesOf, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { call } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { scratch } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { leftOutOnWindows } from '../harness/windows.ts'
import { brokenLinks, cardWith, overlaps } from '../vault/world.ts'

// One story, in order, on one real DSH.
let dsh: Dsh
let app: string
let main: string
const vault = scratch('vault')
const note = (id: string): string => notesOf(readVault(vault), id)[0] ?? ''
const fileEnding = (ending: string): string => Object.entries(readVault(vault)).find(([path]) => path.endsWith(ending))![1]
const current = () => until(async () => (await groveStatus(dsh)).state === 'current')

beforeAll(async () => {
  dsh = await createDsh()
  app = dsh.workspace('app', { 'README.md': '# App\n' })
  for (const profile of ['web', 'headless'] as const) await dsh.install(packedPlugin().tarball, profile)
})
afterAll(() => dsh.dispose())

test('history is filled in once a vault is named, with no restart', async () => {
  const old = logBuilder(dsh.home, { cwd: app }).create({ title: 'Earlier work' }).turn('one')
  await dsh.start()
  await until(async () => (await groveStatus(dsh)).sessions === 1)
  expect([(await groveStatus(dsh)).state, readVault(vault)]).toEqual(['no-vault', {}])
  nameVault(dsh.home, vault, { language: 'en' })
  await until(() => note(old.id).includes('Answer to: one'))
})

test('turns, titles and DSH’s own forks appear as they happen', async () => {
  main = await dsh.session(app)
  dsh.model.title('Why is it slow?', 'Slow app')
  await dsh.say(main, 'Why is it slow?', call('read', { file_path: 'README.md' }), 'There is no cache.')
  await dsh.say(main, '加一个缓存。', '已加上 LRU 缓存。')
  await until(() => note(main).includes('已加上 LRU 缓存。'))
  const before = await until(() => cardWith(JSON.parse(fileEnding('Slow app.canvas')), '已加上'))

  const fork = await dsh.fork(main, 1)
  await until(() => note(fork).includes('after turn 1'))
  await dsh.rename(fork, 'Try Redis')
  await dsh.say(fork, 'Use Redis.', 'Redis is faster.')
  await until(() => fileEnding('/Try Redis.md').includes('Redis is faster.'))
  await current()

  const canvas = JSON.parse(fileEnding('Slow app.canvas'))
  expect(cardWith(canvas, '已加上')).toEqual(before)
  expect(canvas.edges).toContainEqual(expect.objectContaining({ fromNode: cardWith(canvas, 'There is no cache').id, toNode: cardWith(canvas, '🌿 Try Redis').id }))
  for (const view of ['Slow app - Map.md', 'Slow app - Outline.md']) expect(fileEnding(view)).toMatch(/Why is it slow[^]*Try Redis[^]*Use Redis[^]*加一个缓存/)
  expect([overlaps(canvas), brokenLinks(vault), note(fork).includes('There is no cache')]).toEqual([[], [], false])
})

test('the home note shows a question while it waits', async () => {
  const asked = dsh.say(main, 'Ship it.', call('ask_user_question', { questions: [{ id: 'q', question: 'Which region?', options: [{ label: 'EU' }] }] }), 'Shipped.')
  await until(() => /Waiting for you[^#]*#\^turn-3.*Which region/.test(fileEnding('Grove.md')))
  await dsh.answer(main, 'EU')
  await asked
  await until(() => !fileEnding('Grove.md').includes('Waiting for you') && note(main).includes('Which region? → EU'))
})

test('a conversation of another DSH process is noticed', async () => {
  dsh.model.on('Work beside the web host.', 'Done beside it.')
  await dsh.headless('Work beside the web host.', app)
  await until(() => Object.values(readVault(vault)).some(text => text.includes('Done beside it.')))
})

const staysOnStop = leftOutOnWindows('withdrawing the address', 'SIGTERM')

test('the host’s address is private, doctor finds it, and it goes when DSH stops', async () => {
  const address = join(dsh.home, 'grove/hosts', `${dsh.pid}.json`)
  expect(statSync(address).mode & 0o077).toBe(process.platform === 'win32' ? 0o066 : 0)
  expect(cli(['doctor', '--home', dsh.home])).toMatchObject({ status: 0, stdout: expect.stringContaining(`DSH is running at ${dsh.origin}`) })
  await dsh.stop()
  expect([existsSync(address), dsh.output.includes('grove:')]).toEqual([staysOnStop, false])
})

test('a headless run has written its turn by the time it exits, and prints only its answer', async () => {
  dsh.model.on('Work alone.', 'Done alone.')
  expect((await dsh.headless('Work alone.', app)).trim()).toBe('Done alone.')
  expect(Object.values(readVault(vault)).filter(text => text.includes('grove_session') && text.includes('Done alone.'))).toHaveLength(1)
  expect(fileEnding('Grove.md')).toContain('Work alone')
})

test('the command line writes the same files from the same logs', () => {
  const [home, other] = [scratch('home'), scratch('vault')]
  for (const name of ['sessions', 'storages']) cpSync(join(dsh.home, name), join(home, name), { recursive: true })
  expect(cli(['sync', '--home', home, '--vault', other]).status).toBe(0)
  // Card positions and revision stamps depend on history, and overviews on the home.
  const content = (folder: string) => Object.entries(readVault(folder)).map(([path, text]) => {
    if (/Grove\.md|Forest/.test(path)) return path
    return [path, path.endsWith('.canvas') ? JSON.parse(text).nodes.map(({ id, text }) => id + text).sort() : text.replace(/^grove_rev.*|(<!-- grove:\S+) \S+/gm, '$1')]
  })
  expect(content(other)).toEqual(content(vault))
})

test('with Grove removed, DSH opens every session and the vault stays', async () => {
  const before = readVault(vault)
  await dsh.run(['plugin', '--profile', 'web', 'remove', 'dsh-grove'])
  await dsh.start()
  const sessions = await dsh.sessions()
  for (const { sessionId } of sessions) expect((await dsh.history(sessionId)).length).toBeGreaterThan(0)
  expect([sessions.length, readVault(vault), readdirSync(join(dsh.home, 'grove/hosts')).length]).toEqual([5, before, Number(staysOnStop)])
})

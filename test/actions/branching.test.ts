import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cli } from '../cli/run.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { nameVault, notesOf, readVault } from '../harness/grove.ts'
import { type Log, logBuilder } from '../harness/logs.ts'
import { hold } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { until } from '../harness/until.ts'
import { byToken, promptsIn, storedLogs } from './doors.ts'

// One story, in order, on one real DSH.
let dsh: Dsh
let vault: string
let main: string
let cold: Log
let crashed: Log
let helper: Log
let redis: string
let nested: string
const grove = (route: string, input: object) => byToken(dsh, route, input)
const note = (id: string): string => notesOf(readVault(vault), id)[0] ?? ''
const branchOf = async (id: string) => (await grove('lineage', { sessionId: id })).branch as Record<string, unknown>
const workspaces = () => dsh.rpc<{ items: { sessionIds: string[] }[], archivedSessionIds: string[] }>('workspace.list')
const titleInDsh = async (id: string) => (await dsh.history(id)).findLast(({ type }) => type === 'session/title')?.data.title
const heardBy = (id: string) => dsh.model.requests.findLast(({ kind, sessionId }) => kind === 'chat' && sessionId === id)!

beforeAll(async () => {
  dsh = await createDsh()
  const app = dsh.workspace('app')
  const logs = logBuilder(dsh.home, { cwd: app })
  cold = logs.create({ title: 'Last week' }).turn('old one')
  const delegating = cold.begin('old two')
  helper = delegating.subagent({ label: 'Audit', prompt: 'Audit it' })
  delegating.finish('Audited.')
  crashed = logs.create({ title: 'Crashed' }).turn('fine')
  crashed.begin('cut short')
  vault = nameVault(dsh.home, join(dsh.folder, 'vault'), { language: 'en' })
  await dsh.install(packedPlugin().tarball)
  await dsh.start()
  main = await dsh.session(app)
  dsh.model.title('one', 'Slow app')
  for (const prompt of ['one', 'two', 'three']) await dsh.say(main, prompt)
})
afterAll(() => dsh.dispose())

test('a fork with a prompt is an ordinary session that sees only the kept turns', async () => {
  const made = await grove('fork', { sessionId: main, turn: 2, prompt: 'Try **Redis**', card: 'my-card' })
  expect(made).toMatchObject({ status: 200, title: 'Try Redis', notice: expect.stringContaining('does not rewind files') })
  redis = made.sessionId
  await dsh.turnEnd(redis, 3)
  const { messages, tools } = heardBy(redis)
  expect(messages.map(({ text }) => text).filter(text => /^(one|two|three|Try)/.test(text))).toEqual(['one', 'two', 'Try **Redis**'])
  expect(tools).toEqual(heardBy(main).tools)
  expect((await workspaces()).items[0]!.sessionIds).toContain(redis)
  expect(await titleInDsh(redis)).toBe('Try Redis')
  expect(await branchOf(redis)).toMatchObject({ parent: { id: main, turn: 2 }, madeByGrove: true, note: 'After turn 2: two', noteIsDefault: true, card: 'my-card' })
  await until(() => note(redis).includes('Answer to: Try'))
})

test('titles stay distinct, also when they are long or asked for at once', async () => {
  const prompts = [undefined, undefined, '缓存'.repeat(40), '缓存'.repeat(40)]
  const made = await Promise.all(prompts.map(prompt => grove('fork', { sessionId: main, turn: 1, prompt })))
  const titles = await Promise.all(made.map(({ sessionId }) => titleInDsh(sessionId)))
  expect(titles).toEqual(made.map(({ title }) => title))
  expect(new Set(titles).size).toBe(4)
  expect(titles.slice(0, 2).sort()).toEqual(['Slow app · branch 1', 'Slow app · branch 2'])
})

test('a cold session, an inherited turn, a subagent and a turn cut short by a crash can be forked', async () => {
  const before = readFileSync(cold.path)
  expect(promptsIn(dsh.home, (await grove('fork', { sessionId: cold.id, turn: 1 })).sessionId)).toEqual(['old one'])
  expect(readFileSync(cold.path)).toEqual(before)

  const { sessionId } = await grove('fork', { sessionId: redis, turn: 1 })
  expect([promptsIn(dsh.home, sessionId), (await branchOf(sessionId)).parent]).toEqual([['one'], { id: main, turn: 1 }])

  const fromHelper = await grove('fork', { sessionId: helper.id, turn: 1, prompt: 'Go deeper' })
  expect((await dsh.turnEnd(fromHelper.sessionId, 2)).reason.kind).toBe('completed')
  expect((await grove('ask', { sessionId: helper.id, prompt: 'Hello' })).error?.code).toBe('subagent')
  expect(promptsIn(dsh.home, (await grove('fork', { sessionId: crashed.id, turn: 2 })).sessionId)).toEqual(['fine', 'cut short'])
})

test('a fork before the first turn keeps nothing, and has every tool', async () => {
  for (const source of [main, cold.id]) {
    const { sessionId } = await grove('fork', { sessionId: source, turn: 0, prompt: 'Start again' })
    await dsh.turnEnd(sessionId, 1)
    expect(heardBy(sessionId).messages.filter(({ role }) => role === 'assistant')).toEqual([])
    expect(heardBy(sessionId).tools).toEqual(heardBy(main).tools)
    expect((await workspaces()).items[0]!.sessionIds).toContain(sessionId)
    expect((await branchOf(sessionId)).parent).toEqual({ id: source, turn: 0 })
  }
  const blank = await grove('fork', { sessionId: main, turn: 0 })
  expect(await dsh.say(blank.sessionId, 'Later')).toMatchObject({ turn: 1 })
})

test('a busy session forks at a finished turn only, and its queued prompt stays with it', async () => {
  const slow = hold()
  dsh.model.on('four', { text: 'Thinking', hold: slow })
  expect(await grove('ask', { sessionId: main, prompt: 'four' })).toEqual({ status: 200, sessionId: main })
  await slow.reached
  await grove('ask', { sessionId: main, prompt: 'five' })
  expect(await grove('fork', { sessionId: main, turn: 4 })).toMatchObject({ status: 409, error: { code: 'turn-running' } })
  expect(await grove('fork', { sessionId: main, turn: 9 })).toMatchObject({ status: 404, error: { code: 'turn-not-found' } })
  expect((await grove('fork', { sessionId: main, turn: 3 })).status).toBe(200)
  expect((await grove('subtree', { sessionId: main })).warnings).toEqual([expect.stringContaining('Still running: Slow app')])
  slow.release()
  await dsh.turnEnd(main, 5)

  const { sessionId } = await grove('fork', { sessionId: main, turn: 4, prompt: 'instead' })
  await dsh.turnEnd(sessionId, 5)
  await until(() => promptsIn(dsh.home, sessionId).join() === 'one,two,three,four,instead')
})

test('a fan-out makes a branch for each prompt', async () => {
  const { branches } = await grove('fan-out', { sessionId: redis, turn: 3, prompts: ['With a TTL', 'With eviction'] }) as never as { branches: { sessionId: string }[] }
  for (const { sessionId } of branches) await dsh.turnEnd(sessionId, 4)
  expect(branches.map(({ sessionId }) => heardBy(sessionId).prompt)).toEqual(['With a TTL', 'With eviction'])
  nested = branches[0]!.sessionId
})

test('a clone is the root of its own tree, and links back', async () => {
  const { sessionId, title } = await grove('clone', { sessionId: main })
  expect([title, promptsIn(dsh.home, sessionId)]).toEqual(['Slow app · copy', ['one', 'two', 'three', 'four', 'five']])
  expect((await grove('tree', { sessionId })).tree).toMatchObject({ id: sessionId, branches: [{ kind: 'clone', clonedFrom: { id: main, turn: 5 } }] })
  expect(note(sessionId)).toContain('Cloned from')
  expect(Object.keys(readVault(vault)).filter(path => path.includes('Slow app/') && path.includes('copy'))).toEqual([])
  expect((await grove('delete', { sessionId })).error?.code).toBe('undeletable')
})

test('notes, marks and read marks show in the vault', async () => {
  await grove('note', { sessionId: redis, text: 'Needs a server' })
  await grove('note', { sessionId: redis, turn: 1, text: 'Where it began' })
  await grove('mark', { sessionId: redis, mark: 'dead-end', reason: 'Too costly' })
  await until(() => /Needs a server/.test(note(redis)) && /Too costly/.test(note(redis)) && note(main).includes('Where it began'))
  expect((await branchOf(redis)).unread).toBe(true)
  await grove('read', { sessionId: redis })
  expect((await branchOf(redis)).unread).toBe(false)
})

test('a subtree goes into DSH’s archive, and comes out', async () => {
  const { sessionIds } = await grove('archive', { sessionId: redis }) as never as { sessionIds: string[] }
  expect(sessionIds).toHaveLength(3)
  expect((await workspaces()).archivedSessionIds.sort()).toEqual(sessionIds.toSorted())
  expect((await branchOf(nested)).archived).toBe(true)
  expect((await grove('ask', { sessionId: nested, prompt: 'Hello' })).error?.code).toBe('archived')
  await grove('unarchive', { sessionId: redis })
  expect([(await workspaces()).archivedSessionIds, (await branchOf(nested)).archived]).toEqual([[], false])
})

test('delete refuses a root, and a subtree with a branch that Grove did not make', async () => {
  const { sessionId } = await grove('fork', { sessionId: main, turn: 1, prompt: 'Mine' })
  await dsh.turnEnd(sessionId, 2)
  const native = await dsh.fork(sessionId)
  await until(async () => (await grove('subtree', { sessionId })).undeletable)
  for (const id of [main, sessionId, native]) expect(await grove('delete', { sessionId: id })).toMatchObject({ status: 409, error: { code: 'undeletable' } })
  expect((await workspaces()).archivedSessionIds).toEqual([])
})

test('delete stops, archives and hides at once; the purge waits for DSH to stop, and can be undone', async () => {
  const slow = hold()
  dsh.model.on('forever', { text: 'Thinking', hold: slow })
  await grove('ask', { sessionId: nested, prompt: 'forever' })
  await slow.reached
  const request = { requestId: 'delete-1', sessionId: redis }
  const deleted = await grove('delete', request)
  expect(deleted).toMatchObject({ logs: 'pending', notice: expect.stringContaining('dsh-grove purge') })
  expect(await grove('delete', request)).toEqual(deleted)
  expect((await dsh.turnEnd(nested, 5)).reason.kind).toBe('aborted')
  expect((await grove('lineage', { sessionId: nested })).status).toBe(404)
  expect((await workspaces()).archivedSessionIds).toContain(nested)
  await until(() => !Object.entries(readVault(vault)).some(([path, text]) => path.endsWith('.canvas') && text.includes('With a TTL')))

  const refused = cli(['purge', '--home', dsh.home])
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(String(dsh.pid)) })
  await dsh.stop()
  const path = storedLogs(dsh.home)[nested]!
  const bytes = readFileSync(path)
  expect(cli(['purge', '--home', dsh.home]).status).toBe(0)
  expect([existsSync(path), readdirSync(join(dsh.home, 'grove/trash')).sort()]).toEqual([false, (deleted.sessionIds as string[]).toSorted()])

  await dsh.start()
  expect((await dsh.sessions()).map(({ sessionId }) => sessionId)).not.toContain(nested)
  expect(cli(['undelete', '--home', dsh.home]).stdout).toBe(`${redis}  Try Redis\n`)
  expect(cli(['undelete', 'redis', '--home', dsh.home]).status).toBe(0)
  expect(readFileSync(path)).toEqual(bytes)
  await until(async () => (await branchOf(nested)).archived)
  expect((await branchOf(redis)).note).toBe('Needs a server')
})

test('with Grove removed, DSH opens and continues every session', async () => {
  await dsh.stop()
  await dsh.run(['plugin', '--profile', 'web', 'remove', 'dsh-grove'])
  await dsh.start()
  const listed = await dsh.sessions()
  expect(listed.map(({ sessionId }) => sessionId).sort()).toEqual(Object.keys(storedLogs(dsh.home)).sort())
  expect((await workspaces()).items[0]!.sessionIds).toContain(nested)
  for (const { sessionId, origin } of listed) {
    expect(await dsh.history(sessionId)).not.toEqual([])
    if (!origin) expect((await dsh.say(sessionId, 'Still there?')).reason.kind).toBe('completed')
  }
  expect(cli(['purge', '--home', dsh.home])).toMatchObject({ status: 1, stderr: expect.stringContaining(String(dsh.pid)) })
})

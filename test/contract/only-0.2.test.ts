import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { cli } from '../cli/run.ts'
import { encodeBatch, logPath, readBatches } from '../harness/log-file.ts'
import { type Log, logBuilder } from '../harness/logs.ts'
import { call, hold } from '../harness/model.ts'
import { until } from '../harness/until.ts'
import { createHost, type Host, STAND_IN } from './host.ts'

let host: Host
let dsh: Host['dsh']
let grove: Host['grove']

async function prepare(env: Record<string, string>): Promise<void> {
  ({ dsh, grove } = host = await createHost({ binary: STAND_IN, env }))
}

const folderOf = (id: string): string => dirname(logPath(dsh.home, { id, cwd: host.app }))
const doctor = () => cli(['doctor', '--home', dsh.home])

afterEach(() => expect(host.complaints()).toEqual([]))

describe('with log files', () => {
  let main: string
  let cold: Log
  let planned: Log
  let inWorktree: Log
  let older: Log[]

  beforeAll(async () => {
    await prepare({ STAND_IN_REJECTS: 'unwelcome' })
    const logs = logBuilder(dsh.home, { cwd: host.app, dialect: 'v4' })
    cold = logs.create({ title: 'Last week' }).turn('old one').turn('old two')
    planned = logs.create().append('command/run', { commandId: 'c', name: 'plan' }).turn('Plan it').append('command/done', { commandId: 'c', kind: 'success' })
    inWorktree = logs.create({ title: 'Aside' }).turn('Work aside').append('plugin:worktree/created', { path: join(host.app, 'aside') }, { ignorable: true })
    older = [1, 2, 3].map(version => {
      const log = logBuilder(dsh.home, { cwd: host.app, seed: 10 + version, paced: true }).create().turn(`In format ${version}`).turn('Go on')
      const [header, ...rows] = readBatches(log.path).flat()
      writeFileSync(log.path.replace('session.jsonl', `session.v${version}.jsonl`), Buffer.concat([encodeBatch([{ ...header, version }]), encodeBatch(rows)]))
      rmSync(log.path)
      return log
    })
    await host.start()
    main = await dsh.session(host.app)
    for (const prompt of ['one', 'two']) await dsh.say(main, prompt)
  })
  afterAll(() => dsh.dispose())

  test('another plugin keeps its command’s name and its tool’s condition', async () => {
    expect(host.lastRequest(main).tools).not.toContain('exit_plan_mode')
    expect([await dsh.command(main, '/tree'), await dsh.command(main, '/grove-tree')]).toEqual(['The rival’s tree', expect.stringContaining('one')])
    expect(doctor().stdout).toMatch(/✓ names: .*tree → grove-tree/)
  })

  test('a fork of a fork names no parent, and is placed by the turns that it copied', async () => {
    const child = await dsh.fork(main, 1)
    await dsh.say(child, 'elsewhere')
    const grandchild = await dsh.fork(child)
    expect(readBatches(join(folderOf(grandchild), 'session.v4.jsonl.zstd'))[0][0]).not.toHaveProperty('parentSession')
    expect([(await host.branchOf(child)).parent, (await host.branchOf(grandchild)).parent]).toEqual([{ id: main, turn: 1 }, { id: child, turn: 2 }])
  })

  test('a fork at turn 0 leaves out the command that sent the first prompt', async () => {
    const { sessionId } = await grove('fork', { sessionId: planned.id, turn: 0 })
    const types = (await dsh.history(sessionId)).map(({ type }) => type)
    expect(types).toEqual(['permission/preset', 'sandbox/mode', 'approval/policy', 'session/end-seed', 'session/title'])
  })

  test('formats 1 to 3 are read through DSH, and from the file once DSH has converted it', async () => {
    for (const [index, { id }] of older.entries()) {
      const { turn, items: [prompt] } = await grove('turn', { sessionId: id, turn: 1, level: 'compact' })
      expect(turn.prompts).toEqual([`In format ${index + 1}`])
      expect((await grove('event', { sessionId: id, seq: prompt.seq })).event.data.content[0].text).toBe(turn.prompts[0])
    }
    expect(doctor()).toMatchObject({ status: 0, stdout: expect.stringContaining('v1 × 1, v2 × 1, v3 × 1') })
    const [{ id }] = older
    await grove('ask', { sessionId: id, prompt: 'And now' })
    await until(() => /In format 1[^]*Go on[^]*Answer to: And now/.test(host.note(id)))
    expect((await host.branchOf(id)).turnCount).toBe(3)
  })

  test('a session whose lease another process holds takes no prompt, and can be forked', async () => {
    writeFileSync(join(folderOf(cold.id), 'session.lock'), 'another process')
    const before = readFileSync(cold.path)
    for (const [route, input] of [['ask', { sessionId: cold.id, prompt: 'Hello' }], ['bring-back/send', { sourceId: main, targetId: cold.id, text: 'News' }]]) {
      expect(await grove(route, input)).toMatchObject({ status: 409, error: { code: 'writer-held' } })
    }
    expect(await host.prompts((await grove('fork', { sessionId: cold.id, turn: 1 })).sessionId)).toEqual(['old one'])
    expect(readFileSync(cold.path)).toEqual(before)
  })

  test('a fork whose prompt DSH refuses says so, and a repeat makes no second branch', async () => {
    const count = async () => (await dsh.sessions()).length
    const before = await count()
    const request = { requestId: 'refused', sessionId: main, turn: 1, prompt: 'An unwelcome prompt' }
    const answer = await grove('fork', request)
    expect(answer).toMatchObject({ status: 502, error: { code: 'prompt-not-sent', message: expect.stringMatching(/An unwelcome prompt.*prompt rejected/) } })
    expect([await grove('fork', request), await count()]).toEqual([answer, before + 1])
  })

  test('one refused prompt of a fan-out does not stop the others', async () => {
    const { branches } = await grove('fan-out', { sessionId: main, turn: 2, prompts: ['First way', 'The unwelcome way', 'Third way'] })
    expect(branches).toMatchObject([{ title: 'First way' }, { error: { code: 'prompt-not-sent' } }, { title: 'Third way' }])
    await dsh.turnEnd(branches[2].sessionId, 3)
    expect(await host.prompts(branches[2].sessionId)).toEqual(['one', 'two', 'Third way'])
  })

  test('archiving warns of a worktree only where it was made, and the tool writes into that worktree', async () => {
    const { sessionId } = await grove('fork', { sessionId: inWorktree.id, turn: 1 })
    const copy = await dsh.fork(inWorktree.id)
    expect((await grove('subtree', { sessionId: inWorktree.id })).warnings).toEqual([expect.stringMatching(/worktree.*Aside|Aside.*worktree/)])
    for (const id of [sessionId, copy]) expect((await grove('subtree', { sessionId: id })).warnings).toEqual([])
    await dsh.say(inWorktree.id, 'Save the tree', call('mind_tree', { writeTo: 'tree.md' }), 'Saved.')
    expect(readFileSync(join(host.app, 'aside/tree.md'), 'utf8')).toContain('Work aside')
  })

  test('the tool overwrites no file, though DSH does not track what was read', async () => {
    writeFileSync(join(host.app, 'mine.md'), 'My own notes')
    await dsh.say(main, 'Save it here', call('mind_tree', { writeTo: 'mine.md' }), 'I could not.')
    expect([readFileSync(join(host.app, 'mine.md'), 'utf8'), host.lastRequest(main).messages.at(-1).text]).toEqual(['My own notes', expect.stringContaining('exists')])
  })

  test('a loaded branch’s log moves at the next start, and an unloaded one’s at once', async () => {
    const slow = hold()
    dsh.model.on('forever', { text: 'Thinking', hold: slow })
    const working = (await grove('fork', { sessionId: main, turn: 1, prompt: 'forever' })).sessionId
    const later = (await grove('fork', { sessionId: main, turn: 1 })).sessionId
    const isTrashed = (id: string): boolean => existsSync(join(dsh.home, 'grove/trash', id, 'session.v4.jsonl.zstd'))
    await slow.reached
    expect(await grove('delete', { sessionId: working })).toMatchObject({ logs: 'pending', notice: expect.not.stringContaining('purge') })
    expect([(await dsh.turnEnd(working, 2)).reason.kind, isTrashed(working)]).toEqual(['aborted', false])

    await dsh.stop()
    await host.start()
    await until(() => isTrashed(working))
    expect([(await grove('delete', { sessionId: later })).logs, isTrashed(later)]).toEqual(['trashed', true])
    expect(readdirSync(folderOf(later))).toEqual(['session.lock'])
    expect((await dsh.sessions()).filter(({ sessionId }) => [working, later].includes(sessionId))).toEqual([])
  })
})

describe('with the SQLite backend', () => {
  let old: Log

  beforeAll(async () => {
    await prepare({ STAND_IN_BACKEND: 'sqlite' })
    old = logBuilder(dsh.home, { cwd: host.app, dialect: 'v4' }).create({ title: 'Moved' }).turn('In the file')
    await host.start()
  })
  afterAll(() => dsh.dispose())

  test('turns and forks come from DSH, and the file that it left behind is never read', async () => {
    await dsh.say(old.id, 'In the database')
    old.turn('Stale')
    const native = await dsh.fork(old.id, 1)
    const { sessionId } = await grove('fork', { sessionId: old.id, turn: 2, prompt: 'Onward' })
    await until(() => host.note(sessionId).includes('Answer to: Onward') && host.note(native))
    expect([(await host.branchOf(native)).parent, (await host.branchOf(sessionId)).parent]).toEqual([{ id: old.id, turn: 1 }, { id: old.id, turn: 2 }])

    await dsh.stop()
    expect(cli(['sync', '--home', dsh.home])).toMatchObject({ status: 1, stderr: expect.stringContaining('SQLite') })
    await host.start()
    expect(host.note(old.id)).toMatch(/In the file[^]*In the database/)
    expect([host.note(old.id).includes('Stale'), (await host.branchOf(old.id)).turnCount]).toEqual([false, 2])
    expect(doctor()).toMatchObject({ status: 0, stdout: expect.stringContaining('logs: read through services') })
  })

  test('delete is refused, and archives nothing', async () => {
    const { sessionId } = await grove('fork', { sessionId: old.id, turn: 1 })
    expect(await grove('delete', { sessionId })).toMatchObject({ status: 501, error: { code: 'other-backend' } })
    expect((await host.branchOf(sessionId)).archived).toBe(false)
  })
})

describe('with parts missing', () => {
  let logs: Log[]

  beforeAll(async () => {
    await prepare({ STAND_IN_LOGIN: 'api', STAND_IN_WITHOUT: 'llm,commands,sessionController.fork,workspaceRegistry.unarchiveSession,connection.fetch' })
    const builder = logBuilder(dsh.home, { cwd: host.app, dialect: 'v4' })
    logs = [builder.create().turn('One'), builder.create().turn('Another')]
    await host.start()
  })
  afterAll(() => dsh.dispose())

  test('the page’s door stays shut where it cannot get behind the login', async () => {
    const statusWith = async headers => (await fetch(`${dsh.origin}/api/dsh-grove?route=status`, { headers })).status
    expect([await statusWith({}), await statusWith(dsh.login())]).toEqual([401, 404])
  })

  test('each action that cannot work says why, and the vault is written', async () => {
    const [{ id: sessionId }, { id: targetId }] = logs
    for (const route of ['bring-back/plan', 'bring-back/draft', 'summary']) {
      expect(await grove(route, { sessionId, sourceId: sessionId, targetId })).toMatchObject({ status: 409, error: { code: 'no-model' } })
    }
    for (const route of ['fork', 'unarchive']) expect(await grove(route, { sessionId, turn: 1 })).toMatchObject({ status: 501, error: { code: 'unavailable' } })
    await until(() => host.note(sessionId).includes('Answer to: One'))
  })

  test('the features route and the doctor name what is missing', async () => {
    expect((await grove('features')).features).toEqual({ sessions: false, workspaces: false, model: false, tools: true, commands: false })
    const { status, stdout } = doctor()
    expect([status, stdout.split('\n').filter(line => line.startsWith('✗'))]).toEqual([1, [
      expect.stringContaining('page-door, fork, model, archive, commands'),
      '✗ page-door: not mounted',
      '✗ fork: no sessionController.fork',
      '✗ model: no llm.stream',
      '✗ archive: no workspaceRegistry.unarchiveSession',
      '✗ commands: no commands.register',
    ]])
  })
})

import { readdirSync, readFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { ROUTES } from '../../shared-format/contract/index.ts'
import { cli } from '../cli/run.ts'
import { type Log, logBuilder } from '../harness/logs.ts'
import { call, hold } from '../harness/model.ts'
import { until } from '../harness/until.ts'
import { createHost, type Host, STAND_IN } from './host.ts'

const standIn = (login: string) => ({ binary: STAND_IN, env: { STAND_IN_LOGIN: login } })

// One story, in order, on each host.
describe.each([
  ['real DSH', {}],
  ['the 0.2 stand-in with no login', standIn('none')],
  ['the 0.2 stand-in with a login on /api, as in 0.2.1 and 0.2.2', standIn('api')],
  ['the 0.2 stand-in with a login on every route, as in 0.2.3', standIn('all')],
])('%s', (_, options) => {
  let host: Host
  let dsh: Host['dsh']
  let grove: Host['grove']
  let main: string
  let redis: string
  let helper: string
  let cold: Log
  const heard = (id: string): string => host.lastRequest(id).messages.map(({ text }) => text).join('\n')
  const address = () => JSON.parse(readFileSync(join(dsh.home, `grove/hosts/${dsh.pid}.json`), 'utf8'))

  beforeAll(async () => {
    ({ dsh, grove } = host = await createHost(options))
    const delegating = logBuilder(dsh.home, { cwd: host.app }).create({ title: 'Last week' }).begin('Have it audited')
    helper = delegating.subagent({ label: 'Audit', prompt: 'Audit it' }).id
    cold = delegating.finish('Audited.')
    await host.start()
    main = await dsh.session(host.app)
    for (const prompt of ['one', 'two', 'three']) await dsh.say(main, prompt)
    await dsh.rename(main, 'Slow app')
  })
  afterEach(() => expect(host.complaints()).toEqual([]))
  afterAll(() => dsh.dispose())

  test('no route answers without the token, or without the login where there is one', async () => {
    const hasLogin = (await fetch(`${dsh.origin}/api/session/list`, { method: 'POST' })).status === 401
    expect(hasLogin).toBe(options.env ? options.env.STAND_IN_LOGIN !== 'none' : 'cookie' in dsh.login())
    const json = { 'content-type': 'application/json' }
    const bearer = { authorization: `Bearer ${address().token}` }
    const statusOf = async (path: string, headers: object) => (await fetch(dsh.origin + path, { method: 'POST', headers: { ...json, ...headers }, body: '{}' })).status
    for (const name of Object.keys(ROUTES)) {
      expect([name, await statusOf(`/grove/v1/${name}`, dsh.login())]).toEqual([name, 401])
      if (hasLogin) expect([name, await statusOf(`/api/dsh-grove?route=${name}`, bearer)]).toEqual([name, 401])
    }

    for (const [path, key] of [['/grove/v1/status', bearer], ['/api/dsh-grove?route=status', dsh.login()]]) {
      const asHost = name => new Promise(done => get(dsh.origin + path, { headers: { ...key, host: name } }, response => done(response.resume().statusCode)))
      expect([await statusOf(path, key), await statusOf(path, { ...key, origin: 'http://page.invalid' }), await asHost('page.invalid')]).toEqual([200, 403, 403])
    }
    const queried = await fetch(`${dsh.origin}/api/dsh-grove?route=turn&sessionId=${main}&turn=2`, { headers: dsh.login() })
    expect((await queried.json()).turn.prompts).toEqual(['two'])
  })

  test('a fork made in DSH is found under its source', async () => {
    const native = await dsh.fork(main, 2)
    await until(() => host.note(native).includes('Forked from'))
    expect((await host.branchOf(native)).parent).toEqual({ id: main, turn: 2 })
  })

  test('a fork keeps exactly its turns, and an ask continues it', async () => {
    redis = (await grove('fork', { sessionId: main, turn: 1, prompt: 'Try Redis' })).sessionId
    await dsh.turnEnd(redis, 2)
    expect(await grove('ask', { sessionId: redis, prompt: 'And a TTL' })).toEqual({ status: 200, sessionId: redis })
    await dsh.turnEnd(redis, 3)
    expect(await host.prompts(redis)).toEqual(['one', 'Try Redis', 'And a TTL'])
    expect(await host.branchOf(redis)).toMatchObject({ title: 'Try Redis', parent: { id: main, turn: 1 }, madeByGrove: true })
    await until(() => host.note(redis).includes('Answer to: And a TTL'))
  })

  test('a fork at turn 0 keeps nothing, and a clone keeps everything', async () => {
    const { sessionId } = await grove('fork', { sessionId: main, turn: 0, prompt: 'Afresh' })
    await dsh.turnEnd(sessionId, 1)
    expect([await host.prompts(sessionId), (await host.branchOf(sessionId)).parent]).toEqual([['Afresh'], { id: main, turn: 0 }])
    const copy = await grove('clone', { sessionId: main })
    expect([await host.prompts(copy.sessionId), (await host.branchOf(copy.sessionId)).clonedFrom]).toEqual([['one', 'two', 'three'], { id: main, turn: 3 }])
  })

  test('a prompt that was queued at the cut stays with the source', async () => {
    const slow = hold()
    dsh.model.on('four', { text: 'Thinking', hold: slow })
    await grove('ask', { sessionId: main, prompt: 'four' })
    await slow.reached
    await grove('ask', { sessionId: main, prompt: 'five' })
    slow.release()
    await dsh.turnEnd(main, 5)
    const { sessionId } = await grove('fork', { sessionId: main, turn: 4, prompt: 'instead' })
    await dsh.turnEnd(sessionId, 5)
    await dsh.say(sessionId, 'then')
    expect(await host.prompts(sessionId)).toEqual(['one', 'two', 'three', 'four', 'instead', 'then'])
  })

  test('a draft reads the source’s context and writes to no log; closing the page’s request cancels it', async () => {
    const before = await dsh.history(redis)
    const { fallback } = dsh.model
    dsh.model.fallback = 'Redis works.'
    expect(await grove('bring-back/draft', { sourceId: redis, targetId: main })).toMatchObject({ status: 200, text: 'Redis works.' })
    expect(host.lastRequest().messages.map(({ text }) => text)).toEqual(expect.arrayContaining(['one', 'Try Redis', 'Answer to: And a TTL']))

    const slow = hold()
    const leave = new AbortController()
    dsh.model.fallback = { text: 'Half', hold: slow }
    const request = { method: 'POST', headers: { 'content-type': 'application/json', ...dsh.login() }, body: JSON.stringify({ sourceId: redis, targetId: main }) }
    const left = fetch(`${dsh.origin}/api/dsh-grove?route=bring-back/draft`, { ...request, signal: leave.signal }).catch(() => undefined)
    await slow.reached
    leave.abort()
    await left
    await until(() => host.lastRequest().closed)
    dsh.model.fallback = fallback
    expect(await dsh.history(redis)).toEqual(before)
  })

  test('a draft of a session that is not loaded has its context, and leaves it unloaded', async () => {
    expect((await grove('bring-back/draft', { sourceId: cold.id, targetId: main })).status).toBe(200)
    expect(host.lastRequest().messages.map(({ text }) => text)).toEqual(expect.arrayContaining(['Have it audited', 'Audited.']))
    expect((await grove('peer/loaded', { sessionId: cold.id })).loaded).toBe(false)
  })

  test('a bring-back starts a turn, or joins the context, which a fork there then has', async () => {
    expect((await grove('bring-back/send', { sourceId: redis, targetId: main, text: 'Redis works.' })).status).toBe(200)
    await dsh.turnEnd(main, 6)
    expect(heard(main)).toContain('Redis works.')
    await grove('bring-back/send', { sourceId: redis, targetId: main, text: 'It adds 2 ms.', reply: false })
    expect((await dsh.history(main)).filter(({ type }) => type === 'turn/start')).toHaveLength(6)
    await dsh.say(main, 'seven')
    expect(heard(main)).toContain('It adds 2 ms.')

    const { sessionId } = await grove('fork', { sessionId: main, turn: 6, prompt: 'With that in mind' })
    await dsh.turnEnd(sessionId, 7)
    expect(heard(sessionId)).toContain('It adds 2 ms.')
    expect((await grove('turn', { sessionId: main, turn: 6 })).items.filter(({ kind }) => kind === 'bring-back')).toHaveLength(2)
  })

  test('the tools and the commands work, beside those of other plugins', async () => {
    await dsh.say(redis, 'Show the tree', call('mind_tree', { format: 'titles' }), call('explore_tree', {}), 'Shown.')
    expect(heard(redis)).toContain('Slow app')
    expect(host.lastRequest(redis).tools).toEqual(expect.arrayContaining(['mind_tree', 'explore_tree', 'explore_tree_record']))
    await until(() => host.note(redis).includes('Shown.'))
    expect((await grove('turn', { sessionId: redis, turn: 4 })).items.filter(({ kind }) => kind === 'tool').map(({ failed }) => failed)).toEqual([false, false])

    const { got } = (await grove('features')).host.names.find(({ wanted }) => wanted === 'tree')
    expect(await dsh.command(main, `/${got}`)).toContain('Try Redis')
    expect(await dsh.command(main, '/fork 2')).toContain('branch 1')
    await dsh.command(main, '/clone By command')
    const [{ sessionId }] = (await grove('search', { query: 'By command' })).hits
    const types = (await dsh.history(sessionId)).map(({ type }) => type)
    expect(types.filter(type => type === 'command/done')).toHaveLength(types.filter(type => type === 'command/run').length)
  })

  test('an archived branch takes no prompt and gives no reply, until it is unarchived', async () => {
    expect(await grove('archive', { sessionId: redis })).toEqual({ status: 200, sessionIds: [redis] })
    expect([host.archived(), (await host.branchOf(redis)).archived]).toEqual([[redis], true])
    expect((await grove('ask', { sessionId: redis, prompt: 'Hello' })).error.code).toBe('archived')
    expect(await grove('bring-back/send', { sourceId: main, targetId: redis, text: 'News' })).toMatchObject({ status: 409, error: { code: 'target-archived' } })
    expect((await grove('bring-back/send', { sourceId: main, targetId: redis, text: 'Quiet news', reply: false })).status).toBe(200)
    await grove('unarchive', { sessionId: redis })
    expect([host.archived(), (await host.branchOf(redis)).archived]).toEqual([[], false])
    await dsh.say(redis, 'Back again')
    expect(heard(redis)).toContain('Quiet news')
  })

  test('a subagent takes no bring-back', async () => {
    for (const route of ['bring-back/draft', 'bring-back/send']) {
      expect(await grove(route, { sourceId: main, targetId: helper, text: 'News' })).toMatchObject({ status: 409, error: { code: 'target-subagent' } })
    }
  })

  test('the doctor finds every feature, and its report holds no token, path or conversation text', async () => {
    expect((await grove('features')).features).toEqual({ sessions: true, workspaces: true, model: true, tools: true, commands: true })
    const { status, stdout } = cli(['doctor', '--home', dsh.home])
    const report = stdout.split('paste the lines below')[1]
    expect([status, stdout]).toEqual([0, expect.not.stringContaining('✗')])
    expect(report).toMatch(/stored logs: v0 × \d+[^]*host: \S+ \d+\.\d+.*Node \d+[^]*✓ page-door[^]*✓ fork: [^]*✓ archive: [^]*✓ names: .*mind_tree/)
    for (const secret of [address().token, dsh.folder, 'Slow app', 'Redis']) expect(report).not.toContain(secret)
  })

  test('after a restart the new address is published, and context that was waiting for a first turn is still there', async () => {
    const blank = (await grove('fork', { sessionId: main, turn: 0 })).sessionId
    await grove('bring-back/send', { sourceId: redis, targetId: blank, text: 'Before any turn', reply: false })
    const old = address()
    await dsh.stop()
    expect([host.complaints(), readdirSync(join(dsh.home, 'grove/hosts'))]).toEqual([[], []])
    await host.start()
    expect(address()).toMatchObject({ origin: dsh.origin, token: expect.not.stringContaining(old.token) })
    await dsh.say(blank, 'Begin')
    expect(heard(blank)).toContain('Before any turn')
  })

  test('a bring-back that was queued for a turn of its own when DSH stopped joins the next turn, once', async () => {
    const target = (await grove('fork', { sessionId: main, turn: 1 })).sessionId
    const held = hold()
    dsh.model.on('A long job', { text: 'Never said', hold: held })
    await grove('ask', { sessionId: target, prompt: 'A long job' })
    await held.reached
    await grove('bring-back/send', { sourceId: redis, targetId: target, text: 'Queued at the stop' })
    await dsh.stop()
    await host.start()
    for (const prompt of ['Go on', 'And on']) await dsh.say(target, prompt)
    expect([heard(target).split('Queued at the stop').length - 1, host.complaints()]).toEqual([1, []])
  })

  test('a deleted branch is archived and gone from the tree', async () => {
    expect(await grove('delete', { sessionId: redis })).toMatchObject({ status: 200, sessionIds: [redis] })
    expect([host.archived(), (await grove('lineage', { sessionId: redis })).status]).toEqual([[redis], 404])
  })
})

import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { text } from 'node:stream/consumers'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveStatus } from '../harness/grove.ts'
import { packedPlugin } from '../harness/pack.ts'
import { writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { byPage, byToken, promptsIn, storedLogs } from './doors.ts'

let dsh: Dsh
let app: string
let main: string
const count = (): number => Object.keys(storedLogs(dsh.home)).length
const times = (sessionId: string, prompt: string): number => promptsIn(dsh.home, sessionId).filter(other => other === prompt).length

beforeAll(async () => {
  dsh = await createDsh()
  app = dsh.workspace('app')
  await dsh.install(packedPlugin().tarball)
  await dsh.start()
  main = await dsh.session(app)
  await dsh.say(main, 'one')
})
afterAll(() => dsh.dispose())

/** Node's `http`, since `fetch` sends no `Host` but its own. Every request goes to this test's DSH. */
function send(path: string, headers: Record<string, string>, body: string): Promise<[number, string]> {
  return new Promise((resolve, reject) => {
    request(dsh.origin + path, { method: 'POST', headers }, response => {
      text(response).then(answer => resolve([response.statusCode!, JSON.parse(answer).error?.code]), reject)
    }).on('error', reject).end(body)
  })
}

test('a wrong token, a foreign Host or Origin, and an oversized or malformed body are refused, and change nothing', async () => {
  await byToken(dsh, 'read', { sessionId: main })
  const { token } = JSON.parse(readFileSync(join(dsh.home, `grove/hosts/${dsh.pid}.json`), 'utf8'))
  const good = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const input = { requestId: 'refused', sessionId: main, turn: 1, prompt: 'Hello', text: 'Hello' }
  const body = JSON.stringify(input)
  const state = async () => [Object.values(storedLogs(dsh.home)).map(path => readFileSync(path)), dsh.model.requests.length, await byToken(dsh, 'lineage', input)]
  const before = await state()

  for (const route of ['fork', 'ask', 'note']) {
    expect(await send(`/grove/v1/${route}`, {}, body)).toEqual([401, 'unauthorized'])
    expect(await send(`/grove/v1/${route}`, { authorization: 'Bearer wrong' }, body)).toEqual([401, 'unauthorized'])
    for (const path of [`/grove/v1/${route}`, `/api/dsh-grove?route=${route}`]) {
      expect(await send(path, { ...good, host: 'other.example' }, body)).toEqual([403, 'forbidden'])
      expect(await send(path, { ...good, origin: 'https://other.example' }, body)).toEqual([403, 'forbidden'])
      expect(await send(path, good, JSON.stringify({ ...input, padding: 'x'.repeat(9 * 2 ** 20) }))).toEqual([413, 'too-large'])
      for (const bad of [body.slice(0, -1), '[]', JSON.stringify({ ...input, sessionId: 7 })]) expect(await send(path, good, bad)).toEqual([400, 'bad-request'])
    }
  }
  expect((await byToken(dsh, 'agent/fork', { command: 'fork', line: '1' })).status).toBe(403)
  expect((await byToken(dsh, 'peer/relay', { ticket: 'unknown' })).status).toBe(404)
  expect(await state()).toEqual(before)
})

test('the token prompts no session with full access, nor a fork that would have it, until the settings allow that', async () => {
  const open = await dsh.session(app)
  await dsh.say(open, 'confined')
  await dsh.say(open, 'still confined')
  await dsh.command(open, '/permission danger-full-access')
  await dsh.say(open, 'unconfined')
  const before = count()
  const refused = { status: 403, error: { code: 'full-access' } }
  expect(await byToken(dsh, 'ask', { sessionId: open, prompt: 'Hello' })).toMatchObject(refused)
  expect(await byToken(dsh, 'fork', { sessionId: open, turn: 1, prompt: 'Hello' })).toMatchObject(refused)

  await dsh.say(open, 'last unconfined')
  await dsh.command(open, '/permission workspace-write')
  for (const turn of [2, 3]) {
    expect(await byToken(dsh, 'fork', { sessionId: open, turn, prompt: 'Hello' })).toMatchObject(refused)
    expect(await byToken(dsh, 'fan-out', { sessionId: open, turn, prompts: ['Hello'] })).toMatchObject(refused)
  }
  expect(count()).toBe(before)
  expect((await byToken(dsh, 'fork', { sessionId: open, turn: 1, prompt: 'Allowed' })).status).toBe(200)

  const { sessionId } = await byToken(dsh, 'fork', { sessionId: open, turn: 3 })
  const ask = { requestId: 'freed', sessionId, prompt: 'By token' }
  expect(await byToken(dsh, 'ask', ask)).toMatchObject(refused)
  expect((await byPage(dsh, 'ask', { sessionId, prompt: 'By page' })).status).toBe(200)
  writeFiles(dsh.home, { 'grove/settings.json': '{ "tokenMayPromptFullAccess": true }' })
  expect((await byToken(dsh, 'ask', ask)).status).toBe(200)
  await until(() => promptsIn(dsh.home, sessionId).slice(3).join() === 'By page,By token')
})

test('with two DSH on one home, a prompt goes to the one that has the session loaded, and a repeat at the other does nothing', async () => {
  const other = await createDsh({ folder: dsh.folder })
  try {
    await other.start()
    await groveStatus(other)
    expect((await byToken(other, 'ask', { sessionId: main, prompt: 'relayed' })).status).toBe(200)
    await dsh.turnEnd(main, 2)

    const before = count()
    const input = { requestId: 'both', sessionId: main, turn: 2, prompt: 'forked once' }
    const [first, second] = await Promise.all([byToken(other, 'fork', input), byToken(dsh, 'fork', input)])
    expect([first.status, second, count()]).toEqual([200, first, before + 1])
    await dsh.turnEnd(first.sessionId, 3)
    expect(other.model.requests).toEqual([])
  } finally {
    await other.dispose()
  }
})

test('concurrent and repeated requests act once, across a restart and a crash', async () => {
  const fork = { requestId: 'fork-1', sessionId: main, turn: 1, prompt: 'once' }
  const ask = { requestId: 'ask-1', sessionId: main, prompt: 'asked once' }
  const before = count()
  const [first, ...repeats] = await Promise.all([1, 2, 3, 4].map(() => byToken(dsh, 'fork', fork)))
  await Promise.all([1, 2, 3].map(() => byToken(dsh, 'ask', ask)))
  expect(repeats).toEqual([first, first, first])
  expect(await byToken(dsh, 'fork', { ...fork, turn: 0 })).toMatchObject({ status: 409, error: { code: 'request-id-reused' } })

  // These are then put back to how the journal stands when DSH dies just after acting, or just before.
  const since = Date.now()
  const lost = { requestId: 'lost', sessionId: main, turn: 2 }
  const lostChild = (await byToken(dsh, 'fork', lost)).sessionId
  const never = { requestId: 'never', sessionId: main, turn: 1 }
  await byToken(dsh, 'fork', never)
  const unbegun = { requestId: 'unbegun', sessionId: main, turn: 1 }
  const earlier = (await byToken(dsh, 'fork', unbegun)).sessionId
  await until(() => times(main, 'asked once') && times(first!.sessionId, 'once'))
  await dsh.kill()
  const db = new DatabaseSync(join(dsh.home, 'grove/state.db'))
  const rewind = db.prepare('UPDATE requests SET result = NULL, intent = ? WHERE id = ?')
  rewind.run('true', 'ask-1')
  rewind.run(null, 'unbegun')
  rewind.run(JSON.stringify({ since }), 'lost')
  rewind.run(JSON.stringify({ since: Date.now() }), 'never')
  db.prepare('DELETE FROM edges WHERE child = ?').run(lostChild)
  db.close()

  await dsh.start()
  expect(await byToken(dsh, 'fork', fork)).toEqual(first)
  expect(await byToken(dsh, 'ask', ask)).toEqual({ status: 200, sessionId: main })
  expect(await byToken(dsh, 'fork', lost)).toMatchObject({ status: 200, sessionId: lostChild })
  for (let n = 0; n < 2; n++) expect(await byToken(dsh, 'fork', never)).toMatchObject({ status: 409, error: { code: 'outcome-unknown' } })
  expect([count(), times(main, 'asked once'), times(first!.sessionId, 'once')]).toEqual([before + 4, 1, 1])
  // With no intent recorded, nothing can have been done, so it runs.
  expect(await byToken(dsh, 'fork', unbegun)).toMatchObject({ status: 200, sessionId: expect.not.stringContaining(earlier) })
})

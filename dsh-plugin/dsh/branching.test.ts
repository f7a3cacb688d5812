import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { branchingPort } from './branching.ts'

// Corners of the adapters for DSH 0.2. The whole port runs in test/contract/.

const EVENTS = [
  ['sandbox/mode', { mode: 'danger-full-access' }], ['agent/inbox/spliced', { inserted: [{ source: { rpcId: 'first' } }] }],
  ['turn/start', { turn: 1 }], ['turn/end', { turn: 1 }],
  ['turn/start', { turn: 2 }], ['sandbox/mode', { mode: 'workspace-write' }], ['turn/end', { turn: 2 }], ['turn/start', { turn: 3 }],
].map(([type, data], seq) => ({ type, data, seq }))

function portWith(overrides = {}) {
  const calls = []
  const logged = (method, value?) => request => (calls.push([method, request]), value)
  const services = {
    sessionQuery: { observeSession: async id => ({ header: { id }, events: EVENTS, [Symbol.dispose]: () => undefined }) },
    sessionController: { fork: logged('fork', { sessionId: 'child' }), updateQueue: logged('updateQueue') },
    sandboxPolicy: { defaultMode: 'read-only' },
    agents: { get: () => ({ inbox: { nextStep: [], nextTurn: [{ id: 'queued' }] } }) },
    ...overrides,
  }
  return { calls, port: branchingPort({ get: name => services[name] } as never) }
}

const remoteError = (code, details = {}) => Promise.reject(Object.assign(new Error('No.'), { code, details }))

test('a fork is cut exactly, and drops the prompts that were queued in its source', async () => {
  const { calls, port } = portWith()
  expect(await port.fork('main', 1)).toEqual({ ok: { sessionId: 'child' } })
  expect(calls).toEqual([['fork', { sessionId: 'main', atSeq: 3 }], ['updateQueue', { sessionId: 'child', itemId: 'queued', action: { kind: 'remove' } }]])
  await port.fork('main', 0)
  expect(calls[2]).toEqual(['fork', { sessionId: 'main', atSeq: 0 }])
  expect(await port.fork('main', 3)).toMatchObject({ error: { code: 'fork-unavailable' } })
})

test('a clone leaves out the command that asked for it', async () => {
  const events = [...EVENTS.slice(0, 4), { type: 'command/run', seq: 4, data: { name: 'clone', commandId: 'c' } }]
  const { calls, port } = portWith({ sessionQuery: { observeSession: async () => ({ header: {}, events, [Symbol.dispose]: () => undefined }) } })
  await port.fork('main')
  expect(calls[0]).toEqual(['fork', { sessionId: 'main', atSeq: 3 }])
})

test('errors come back as data, and a fork that joined no workspace still counts', async () => {
  const { port } = portWith({
    agents: undefined,
    sessionController: {
      fork: () => remoteError('session/workspace-attach-failed', { sessionId: 'child' }),
      prompt: ({ requestId }, signal) => (signal.throwIfAborted(), remoteError(requestId)),
    },
  })
  expect(await port.fork('main')).toEqual({ ok: { sessionId: 'child' } })
  expect(await port.prompt('main', 'Hello', 'session/not-found')).toMatchObject({ error: { code: 'session-not-found' } })
  expect(await port.prompt('main', 'Hello', 'session/writer-held')).toMatchObject({ error: { code: 'writer-held' } })
})

test('access is judged now and at the cut, and a host with no sandbox counts as full', async () => {
  const { port } = portWith()
  expect(await Promise.all([undefined, 0, 1, 2].map(turn => port.hasFullAccess('main', turn)))).toEqual([false, true, true, false])
  expect(await portWith({ sandboxPolicy: undefined }).port.hasFullAccess('main')).toBe(true)
})

test('a log moves only under the write lease, whose lock stays', async () => {
  const [from, to] = ['from', 'to'].map(name => mkdtempSync(join(tmpdir(), name))) as [string, string]
  for (const name of ['session.lock', 'session.v4.jsonl.zstd']) writeFileSync(join(from, name), '')
  let atRelease
  const open = async id => (id === 'loaded' ? remoteError('owned') : { close: async () => void (atRelease = readdirSync(to)) })
  const { port } = portWith({ sessionPersistence: { open } })
  expect([await port.moveUnderLease('loaded', from, to), readdirSync(to)]).toEqual([false, []])
  expect([await port.moveUnderLease('cold', from, to), atRelease, readdirSync(from)]).toEqual([true, ['session.v4.jsonl.zstd'], ['session.lock']])
  for (const folder of [from, to]) rmSync(folder, { recursive: true })
})

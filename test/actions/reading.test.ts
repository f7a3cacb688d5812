import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseCanvas } from '../../shared-format/canvas/file.ts'
import { EXPORTS } from '../../shared-format/contract/reading.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveFetch, groveStatus, nameVault, readVault } from '../harness/grove.ts'
import { readBatches } from '../harness/log-file.ts'
import { type Log, logBuilder } from '../harness/logs.ts'
import { call } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { until } from '../harness/until.ts'
import { routesOf } from './reading-routes.ts'

const KEY = `sk-${'4f9a1c7e'.repeat(4)}`
const OLD_FRAME = '【对话树摘要 · 来自「旧分支」】\n\n用滑动窗口。'

let dsh: Dsh
let vault: string
let project: string
let root: string
let redis: string
let memory: string
let cluster: string
let long: Log
let heir: Log
let gone: Log
let chinese: Log
let hidden: Log
const grove = routesOf(() => dsh)
const found = async (query: string, more: object = {}) => (await grove('search', { query, ...more })).hits.map(({ sessionId, turn, field }) => [sessionId, turn, field])

beforeAll(async () => {
  dsh = await createDsh()
  project = dsh.workspace('api')
  const logs = logBuilder(dsh.home, { cwd: '/srv/notes' })
  chinese = logs.create({ title: '网关' }).turn({ prompt: '请解释限流算法', answer: `${'前文。'.repeat(400)}令牌桶允许突发。` }).turn(OLD_FRAME)
  hidden = chinese.fork().turn('Private matter')
  gone = logs.create().turn('First of a lost source')
  heir = gone.fork().turn('Second, in the fork')
  gone.remove()
  long = logBuilder(dsh.home, { cwd: '/srv/notes', seed: 2, zstd: true, paced: true }).create()
  for (let n = 1; n <= 150; n++) long.turn({ prompt: `Step ${n}`, tools: [{ name: 'read', result: Array.from({ length: 200 }, (_, k) => Math.sin(n * k)).join() }] })
  vault = nameVault(dsh.home, join(dsh.folder, 'vault'), { language: 'en', exclude: { conversations: [hidden.id] } })

  await dsh.install(packedPlugin().tarball)
  await dsh.start()
  root = await dsh.session(project)
  await dsh.say(root, 'Design a rate limiter', 'Call `acquireTokenBucket()` for each "user" OR key.')
  await dsh.say(root, `Deploy it with ${KEY}`, 'Deployed.')
  redis = await dsh.fork(root, 1)
  await dsh.say(redis, 'Try Redis', call('write', { file_path: 'limit.js', content: 'redis' }), 'Redis adds **2 ms**.')
  memory = await dsh.fork(root, 1)
  await dsh.say(memory, 'Try memory', call('read', { file_path: 'limit.js' }), call('write', { file_path: 'limit.js', content: 'map' }), 'Memory forgets.')
  cluster = await dsh.fork(redis)
  await dsh.say(cluster, 'Cluster it')
  await until(async () => (await groveStatus(dsh)).state === 'current')
  await grove('note', { sessionId: redis, text: 'Promising for Zürich' })
  await grove('note', { sessionId: cluster, turn: 1, text: 'The starting point' })
})
afterAll(() => dsh.dispose())

test('workspaces and the forest, in pages that leave nothing out', async () => {
  expect((await grove('workspaces', {})).workspaces).toMatchObject([{ path: project, name: 'api', trees: 1 }, { path: '/srv/notes', trees: 3 }])
  const { workspace, trees: [tree] } = await grove('forest', {})
  expect(workspace).toBe(project)
  expect(tree?.branches).toMatchObject([{ id: root, turnCount: 2 }, { id: redis, opening: 'Try Redis', answer: 'Redis adds 2 ms.' }, { id: cluster, lastTurn: 3 }, { id: memory }])

  const first = await grove('forest', { sessionId: hidden.id, limit: 2 })
  const second = await (await groveFetch(dsh, `forest?sessionId=${hidden.id}&limit=2&offset=${first.next}`)).json() as typeof first
  expect([first.total, first.trees[0]?.id, second.next]).toEqual([3, chinese.id, undefined])
  expect(new Set([...first.trees, ...second.trees].map(({ id }) => id)).size).toBe(3)
})

test('a tree, a lineage, and any turn at a level', async () => {
  expect((await grove('tree', { sessionId: cluster })).tree.branches.map(({ turns }) => turns.length)).toEqual([2, 1, 1, 1])
  expect(await grove('lineage', { sessionId: redis })).toMatchObject({ ancestors: [{ id: root }], branch: { id: redis }, descendants: [{ id: cluster }] })
  const inherited = await grove('turn', { sessionId: cluster, turn: 2, level: 'standard' })
  expect([inherited.branch, inherited.items.map(({ kind }) => kind)]).toEqual([redis, ['prompt', 'tool', 'assistant']])
  expect(JSON.stringify(await grove('turn', { sessionId: root, turn: 2 }))).not.toContain(KEY)
  await expect(grove('turn', { sessionId: redis, turn: 9 })).rejects.toMatchObject({ status: 404, code: 'turn-not-found' })
  await expect(grove('tree', { sessionId: 'nobody' })).rejects.toMatchObject({ status: 404, code: 'session-not-found' })

  const old = await grove('turn', { sessionId: hidden.id, turn: 2, level: 'compact' })
  expect([old.turn.trigger, old.turn.prompts, old.items[0]]).toMatchObject(['bring-back', [], { kind: 'bring-back', text: OLD_FRAME }])
})

test('a prompt as it was typed is for DSH\'s page alone', async () => {
  expect(await (await fetch(`${dsh.origin}/api/dsh-grove?route=prompt&sessionId=${root}&turn=2`)).json()).toEqual({ text: `Deploy it with ${KEY}` })
  await expect(grove('prompt', { sessionId: root, turn: 2 })).rejects.toMatchObject({ status: 403 })
})

test('a raw event is the log\'s own, anywhere in a long log and from a source that is gone', async () => {
  const results = readBatches<{ type: string, seq: number }>(long.path).flat().filter(({ type }) => type === 'tool/result')
  for (const n of [149, 0, 75, 148]) expect((await grove('event', { sessionId: long.id, seq: results[n]!.seq })).event).toEqual(results[n])
  await expect(grove('event', { sessionId: long.id, seq: long.events })).rejects.toMatchObject({ status: 404, code: 'event-not-found' })

  const live = (await dsh.history(redis)).find(({ type }) => type === 'tool/call')!
  expect((await grove('event', { sessionId: redis, seq: live.seq })).event).toEqual(live)
  const { turn, items } = await grove('turn', { sessionId: heir.id, turn: 1, level: 'compact' })
  expect(JSON.stringify(await grove('event', { sessionId: turn.session, seq: items[0]!.seq }))).toContain('First of a lost source')
})

test('search finds each turn once, in any script, inside words, and takes the query as text', async () => {
  expect(await found('tokenbuck')).toEqual([[root, 1, 'answer']])
  expect(await found('限流')).toEqual([[chinese.id, 1, 'prompt']])
  expect(await found('桶')).toEqual([[chinese.id, 1, 'answer']])
  expect((await grove('search', { query: '突发' })).hits[0]?.snippet).toMatch(/^….*令牌桶允许突发。$/)
  expect(await found('网关')).toEqual([[chinese.id, undefined, 'title']])
  expect(await found('ZÜRICH')).toEqual([[redis, undefined, 'note']])
  expect(await found('starting point')).toEqual([[root, 1, 'note']])
  expect(await found('forgets memory')).toEqual([[memory, 2, 'answer']])
  expect(await found('"user" OR bucket()')).toEqual([[root, 1, 'answer']])
  for (const query of ['redis OR memory', 'NEAR(a b)', 'red*', '.*', '%', '\\', 'text:redis', 'a\0b', '\ud800', ' ', '4f9a1c7e']) expect(await found(query)).toEqual([])
  expect(await found('限流', { workspace: project })).toEqual([])
  expect(await grove('search', { query: 'Answer Step', limit: 2 })).toMatchObject({ hits: [{ turn: 150 }, { turn: 149 }], more: true })
})

test('compare counts only each branch\'s own work, calls no model, and can be saved', async () => {
  const calls = dsh.model.requests.length
  expect(await grove('compare', { sessionIds: [redis, memory] })).toMatchObject({
    branches: [
      { turns: 1, stats: { steps: 2, toolCalls: 1 }, model: 'deepseek-v4-flash', questions: ['Try Redis'], conclusion: 'Redis adds **2 ms**.' },
      { turns: 1, stats: { steps: 3, toolCalls: 2 }, questions: ['Try memory'], conclusion: 'Memory forgets.' },
    ],
    sharedFiles: ['limit.js'],
  })
  const { path } = await grove('compare/save', { sessionIds: [redis, memory] })
  expect(readVault(vault)[path]).toMatch(/\| Try Redis \| Try memory \|[^]*\| Tool calls \| 1 \| 2 \|[^]*`limit.js` ⚠[^]*Memory forgets/)
  expect(dsh.model.requests).toHaveLength(calls)
  for (const sessionIds of [[redis], [redis, redis]]) await expect(grove('compare', { sessionIds })).rejects.toMatchObject({ status: 400 })
  await expect(grove('compare/save', { sessionIds: [chinese.id, hidden.id] })).rejects.toMatchObject({ code: 'excluded' })
})

test.each(EXPORTS)('%s exports a conversation, a tree and a workspace', async format => {
  const exported = async (sessionId: string, scope: 'conversation' | 'tree' | 'workspace') => (await grove('export', { sessionId, format, scope })).text
  const [conversation, tree, workspace] = [await exported(redis, 'conversation'), await exported(redis, 'tree'), await exported(heir.id, 'workspace')]
  expect(conversation).toMatch(/Try Redis/)
  expect(conversation).toMatch(/The starting point/)
  expect(conversation).not.toMatch(/Try memory|Cluster it/)
  for (const text of ['Try memory', 'Cluster it', 'Promising']) expect(tree).toContain(text)
  expect(tree).not.toContain(KEY)
  for (const text of ['网关', 'Step 1', 'lost source']) expect(workspace).toContain(text)
  if (format === 'canvas') expect(parseCanvas(workspace).nodes.length).toBeGreaterThan(6)
  if (format === 'json') expect(JSON.parse(workspace).trees).toHaveLength(3)
  if (format === 'json') expect(JSON.parse(conversation).turns).toMatchObject([{ inherited: true }, { inherited: false }])
  if (format === 'outline') expect(conversation).toContain('Design a rate limiter · inherited')
})

test('a saved export is a new file, without what is excluded from the vault', async () => {
  const { path } = await grove('export/save', { sessionId: chinese.id, format: 'titles', scope: 'workspace' })
  expect(readVault(vault)[path]).toMatch(/^# notes\n[^]*网关/)
  expect(readVault(vault)[path]).not.toContain('Private matter')
  await expect(grove('export/save', { sessionId: hidden.id, format: 'outline' })).rejects.toMatchObject({ code: 'excluded' })
})

test('the change stream waits, and sends only what changed', async () => {
  const { cursor } = await grove('tree', { sessionId: root })
  const waiting = grove('changes', { cursor })
  await dsh.say(memory, 'And with snapshots?', 'Snapshots help.')
  expect((await waiting).cursor).not.toBe(cursor)
  const changes = await until(async () => {
    const all = await grove('changes', { cursor })
    return all.trees[0]?.turns[0]?.turn.status === 'completed' && all
  })
  expect(changes).toMatchObject({ reset: false, removed: [], trees: [{ card: { id: root }, turns: [{ branch: memory, turn: { turn: 3, answer: 'Snapshots help.' } }] }] })
  expect(await found('snapshots help')).toEqual([[memory, 3, 'answer']])

  await grove('note', { sessionId: memory, text: 'Maybe' })
  expect((await grove('changes', { cursor: changes.cursor })).trees).toMatchObject([{ turns: [] }])
  const now = await grove('changes', {})
  long.remove()
  const removal = await until(async () => {
    const all = await grove('changes', { cursor: now.cursor })
    return all.removed.length > 0 && all
  })
  expect(removal).toMatchObject({ removed: [long.id], trees: [] })
  expect(await found('Answer Step')).toEqual([])
})

test('after a restart an old cursor is reset, and a damaged search index is rebuilt', async () => {
  const { cursor } = await grove('changes', {})
  await dsh.stop()
  for (const part of ['-wal', '-shm']) rmSync(join(dsh.home, `grove/search.db${part}`), { force: true })
  writeFileSync(join(dsh.home, 'grove/search.db'), 'not a database'.repeat(500))
  await dsh.start()
  await until(() => groveStatus(dsh))
  expect(await grove('changes', { cursor })).toMatchObject({ reset: true })
  expect(await found('tokenbuck')).toEqual([[root, 1, 'answer']])
})

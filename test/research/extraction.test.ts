import { until } from '../harness/until.ts'
import { startGrove } from './world.ts'

const GUESS = 'I suspect the session cookie is dropped by the load balancer.'
const thinking = (reasoning: string, prompt = 'Work out why users get logged out.') => ({ prompt, reasoning: `Let me look at the code. ${reasoning} Next I will read the config.` })
const stepsAre = (tree, count: number) => until(async () => (await tree()).nodes.filter(({ kind }) => kind === 'step').length === count)

test('a turn gives a goal, ideas, an action and artifacts, each citing it', async () => {
  const { logs, tree, call, workspace } = await startGrove()
  const log = logs.create().turn('Hello!').turn({
    ...thinking(`${GUESS} 根本原因是会话表在发布时被清空了。`),
    tools: [{ name: 'write', args: { file_path: 'fix.js' } }, { name: 'bash', args: { command: 'npm test' }, isError: true }, { name: 'explore_tree' }],
  })
  await stepsAre(tree, 2)
  const nodes = (await tree()).nodes.filter(({ sources }) => sources[0].turn === 2)
  expect(nodes.map(({ kind, title, standing }) => [kind, title, standing])).toEqual([
    ['goal', 'Work out why users get logged out', 'automatic'],
    ['step', 'Work out why users get logged out.', 'automatic'],
    ['action', '2 tool calls: write, bash', 'automatic'],
    ['artifact', 'fix.js', 'automatic'],
    ['hypothesis', GUESS.slice(0, -1), 'suggested'],
    ['conclusion', '根本原因是会话表在发布时被清空了', 'suggested'],
  ])
  expect(nodes.map(({ sources, createdBy }) => [sources[0].session, createdBy])).toEqual(nodes.map(() => [log.id, 'rule']))
  expect((await call('research/history', { workspace, automatic: true })).entries[0]).toMatchObject({ by: 'rule', action: 'extract', changes: 5 })
})

test('a suggestion stays out of to-dos and briefs until it recurs, and forks, bring-backs and echoes are no recurrence', async () => {
  const { logs, tree, read, node } = await startGrove()
  const first = logs.create().turn(thinking(GUESS))
  const fork = first.fork().turn('Go on.')
  fork.turn(thinking(GUESS, `【对话树摘要 · 来自「Logouts」】\n${GUESS}`))
  fork.turn({ ...thinking(GUESS), tools: [{ name: 'explore_tree', args: { action: 'find', query: 'cookie' } }] })
  first.turn(thinking('I suspect the session cookie is not dropped by the load balancer.'))
  await stepsAre(tree, 4)
  for (const action of ['overview', 'brief', 'frontier', 'trunk', 'tree', 'walk']) expect(await read(first, { action })).not.toContain('cookie')
  expect(await read(first, { action: 'find', query: 'is dropped' })).toContain('unconfirmed suggestion')

  const second = logs.create().turn(thinking('My guess is that the load balancer drops the session cookie.'))
  await stepsAre(tree, 5)
  expect((await node('is dropped')).sources).toEqual([{ session: first.id, turn: 1 }, { session: second.id, turn: 1 }])
  expect((await tree()).nodes.filter(({ kind }) => kind === 'goal')).toHaveLength(1)
  expect(await read(second, { action: 'brief' })).toContain('is dropped by the load balancer" (×2)')
})

test('the user’s verdict and a model’s record both outrank extraction', async () => {
  const { logs, tree, read, record, change, node } = await startGrove()
  const ideas = `${GUESS} The logouts might be caused by clock skew between the nodes. I suspect the Redis eviction policy removes live sessions.`
  const log = logs.create().turn(thinking(ideas))
  await stepsAre(tree, 1)
  await change({ action: 'reject', id: (await node('cookie')).id })
  await change({ action: 'update', id: (await node('clock')).id, title: 'NTP is off' })
  await record(log, { action: 'add', kind: 'hypothesis', title: 'Redis eviction policy removes live sessions', confidence: 0.6 })
  logs.create().turn(thinking(ideas))
  await stepsAre(tree, 2)
  expect((await tree()).nodes.filter(({ kind }) => kind === 'hypothesis').map(({ title, standing }) => [title, standing])).toEqual([
    [GUESS.slice(0, -1), 'rejected'], ['NTP is off', 'recorded'], ['Redis eviction policy removes live sessions', 'recorded'],
  ])
  expect(await read(log, { action: 'overview' })).not.toContain('cookie')
})

test('a subagent works under its parent’s goal, and is forked at the turn that started it', async () => {
  const { logs, tree } = await startGrove()
  const turn = logs.create().begin('Work out why users get logged out.')
  const child = turn.subagent({ label: 'Check', prompt: 'Read the balancer settings.' })
  const parent = turn.finish('Done.')
  await stepsAre(tree, 2)
  expect((await tree()).nodes.filter(({ parentId }) => !parentId).map(({ title }) => title)).toEqual(['Work out why users get logged out'])
  expect((await tree()).sessions.find(({ id }) => id === child.id).startedIn).toEqual({ session: parent.id, turn: 1 })
})

test('a restart reads no turn again and brings back nothing that was undone', async () => {
  const before = await startGrove()
  const { home, vault, workspace } = before
  const log = before.logs.create().turn('Work out why users get logged out.').turn(thinking(GUESS, 'And then?'))
  await stepsAre(before.tree, 2)
  await before.call('research/undo', { workspace, seq: (await before.call('research/history', { workspace, automatic: true })).entries[0].seq })
  await before.stop()

  const after = await startGrove({ home, vault, workspace, settings: { formats: [] } })
  await after.sync.look()
  const items = jest.spyOn(after.grove.cache, 'items')
  await after.read(log)
  expect(items).not.toHaveBeenCalled()
  expect((await after.tree()).nodes.map(({ kind }) => kind)).toEqual(['goal', 'step'])
})

test('while it is off nothing is extracted and routes refuse', async () => {
  const { logs, tree, read, grove, sync, configure } = await startGrove({ settings: { research: { enabled: false } } })
  const log = logs.create().turn(thinking(GUESS))
  await sync.look()
  await sync.look()
  await expect(tree()).rejects.toMatchObject({ status: 409, code: 'research-off' })
  await expect(read(log)).rejects.toMatchObject({ status: 409, code: 'research-off' })
  expect(grove.state.db.all('SELECT * FROM research_journal')).toEqual([])
  configure({})
  await stepsAre(tree, 1)
})

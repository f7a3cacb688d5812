import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { catchUpResearch } from '../../dsh-plugin/research/follow.ts'
import { readVault } from '../harness/grove.ts'
import { writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { brokenLinks, createWorld, overlaps } from '../vault/world.ts'
import { startGrove } from './world.ts'

const [CANVAS, OUTLINE] = [' - Research.canvas', ' - Research outline.md']

test('the files appear with the first record, link to the cited turns, keep text as text and keep the user’s edits', async () => {
  const { logs, record, change, file, vault, sync, node } = await startGrove()
  const log = logs.create({ title: 'Slow checkout' }).turn({ prompt: 'Find out why checkout is slow.', reasoning: 'I suspect the tax service times out on every call.' }).turn('Go on.')
  await until(() => node('tax service'))
  await until(async () => (await sync.look(), sync.status().state === 'current'))
  expect(Object.keys(readVault(vault)).filter(path => path.includes('Research'))).toEqual([])

  await record(log, { action: 'add', kind: 'hypothesis', title: '[[Pool]] <b>size</b> #big', children: [{ kind: 'evidence', title: 'Never full' }] })
  await record(log, { action: 'link', from: 'n6', to: 'n5', edgeKind: 'contradicts' })
  const canvas = JSON.parse(await file(CANVAS, text => text.includes('contradicts')))
  expect(canvas.nodes.map(({ text }) => text.split('\n')[1])).toEqual(['**Find out why checkout is slow**', '**\\[\\[Pool\\]\\] \\<b\\>size\\</b\\> \\#big**', '**Never full**'])
  expect(canvas.nodes[2].text).toMatch(/#\^turn-2\|Slow checkout · Turn 2\]\]/)
  expect(await file(OUTLINE, text => text.includes('contradicts'))).toMatch(/\n {4}- 🔎 \*\*Never full\*\*.*#\^turn-2\)/)
  expect([brokenLinks(vault), overlaps(canvas)]).toEqual([[], []])

  const path = join(vault, Object.keys(readVault(vault)).find(path => path.endsWith(OUTLINE)))
  writeFileSync(path, `${readFileSync(path, 'utf8')}\nMy own remark.\n`)
  utimesSync(path, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000))
  await change({ action: 'accept', id: (await node('tax service')).id })
  expect(await file(OUTLINE, text => text.includes('tax service'))).toContain('My own remark.')
})

test('a branch marked as a dead end is in the tree with its reason, for as long as it is marked', async () => {
  const { logs, call, read, file, node, sync } = await startGrove()
  const main = logs.create().turn('Find out why checkout is slow.')
  const fork = main.fork().turn('Try sharding the table.')
  await sync.look()
  await call('mark', { sessionId: fork.id, mark: 'dead-end', reason: 'Joins got slower' })
  expect(await read(main, { action: 'frontier' })).toMatch(/Do not try.*\n- n\d+ ✗ dead_end "Try sharding the table." because "Joins got slower"/)
  expect(await node('Try sharding')).toMatchObject({ parentId: 'n1', createdBy: 'user', sources: [{ session: fork.id, turn: 2 }] })
  await file(CANVAS, text => text.includes('Joins got slower'))
  await call('mark', { sessionId: fork.id, mark: null })
  await file(CANVAS, text => !text.includes('Joins got slower'))
})

test('nothing from an excluded conversation or workspace stays in the files', async () => {
  const { logs, record, file, configure, workspace, node } = await startGrove()
  const [secret, open] = [logs.create({ title: 'Private title' }).turn('Private goal of the merger.'), logs.create().turn('Find out why checkout is slow.')]
  await record(secret, { action: 'add', kind: 'question', title: 'Private question' })
  await record(open, { action: 'add', kind: 'hypothesis', title: 'Public idea', parentId: (await node('Private question')).id })
  await record(open, { action: 'add', kind: 'note', title: 'Public note' })
  await record(open, { action: 'add', kind: 'note', title: 'Shared note' })
  await record(secret, { action: 'update', id: (await node('Shared note')).id, reason: 'Private addition' })
  await record(secret, { action: 'link', from: (await node('Public idea')).id, to: (await node('Public note')).id, note: 'Private remark' })
  await file(OUTLINE, text => text.includes('Private remark'))

  configure({ exclude: { conversations: [secret.id] } })
  for (const ending of [CANVAS, OUTLINE]) expect(await file(ending, text => !text.includes('Private') && !text.includes(secret.id))).toContain('Public idea')
  configure({ exclude: { workspaces: [workspace] } })
  for (const ending of [CANVAS, OUTLINE]) await file(ending, text => !text.includes('Public') && text.includes('Nothing is recorded.'))
})

test('a sync with no DSH writes the same files', async () => {
  const { logs, call, file, stop, home, vault, sync } = await startGrove()
  const fork = logs.create().turn('Find out why checkout is slow.').fork().turn('Try sharding the table.')
  await sync.look()
  await call('mark', { sessionId: fork.id, mark: 'dead-end', reason: 'Joins got slower' })
  await file(OUTLINE, text => text.includes('turn-2'))
  await stop()
  const researchIn = (folder: string) => Object.entries(readVault(folder)).filter(([path]) => path.includes('Research'))

  const offline = await createWorld({ home })
  offline.grove.state.db.exec('DELETE FROM research_entries; DELETE FROM research_journal; DELETE FROM research_sessions')
  catchUpResearch(offline.grove)
  await offline.sync(6000)
  expect(researchIn(offline.vault)).toEqual(researchIn(vault))
})

test('an import reads the snapshot and the journal after it, as a Windows checkout has them, and touches neither', async () => {
  const { logs, call, tree, workspace, sync } = await startGrove()
  logs.create().turn('Hello')
  await sync.look()
  await expect(call('research/import', { workspace })).rejects.toThrow('neither graph.json nor journal.jsonl')
  await expect(call('research/import', { workspace: join(workspace, '..') })).rejects.toMatchObject({ code: 'workspace-not-found' })

  const line = (op: object) => `${JSON.stringify(op)}\n`
  const early = line({ t: 'updateNode', id: 'n1', patch: { title: '旧标题' } }).repeat(90)
  const nodes = { n1: { id: 'n1', kind: 'goal', status: 'open', title: '降低延迟', origin: 'user', parentId: null } }
  const later = line({ t: 'addNode', node: { id: 'n2', parentId: 'n1', kind: 'dead_end', title: '加缓存', origin: 'model', sessionId: 'old', turn: 3 } })
  const files = {
    'graph.json': `\ufeff${JSON.stringify({ version: 2, nodes, edges: [], meta: { journalOffset: Buffer.byteLength(early) } })}`,
    'journal.jsonl': `${early}${later}not json\n${line({ t: 'link', from: 'n2', to: 'n1', kind: 'related' })}{"t":"addNo`.replaceAll('\n', '\r\n'),
  }
  const folder = join(workspace, '.explore-tree')
  writeFiles(folder, files)
  expect(await call('research/import', { workspace })).toEqual({ added: 2, updated: 0, kept: 0, edges: 1, skipped: 1 })
  expect(await call('research/import', { workspace })).toEqual({ added: 0, updated: 0, kept: 0, edges: 0, skipped: 1 })
  const [goal, deadEnd] = (await tree()).nodes.filter(({ imported }) => imported)
  expect([goal, deadEnd]).toMatchObject([{ title: '降低延迟' }, { parentId: goal.id, sources: [{ session: 'old', turn: 3 }] }])
  expect(readVault(folder)).toEqual(files)

  rmSync(folder, { recursive: true })
  writeFiles(folder, { 'graph.json': '{"version":3,"nodes":{}}' })
  await expect(call('research/import', { workspace })).rejects.toThrow(/graph.json cannot be imported: "version"/)
})

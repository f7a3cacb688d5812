import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { findBranch } from '../../dsh-plugin/actions/locate.ts'
import { readLogs } from '../../dsh-plugin/doors/cli/open-home.ts'
import { type Grove, openGrove } from '../../dsh-plugin/grove.ts'
import { findHome } from '../../dsh-plugin/home.ts'
import { importOldPlugins } from '../../dsh-plugin/imports/index.ts'
import { fileSource } from '../../dsh-plugin/logs/sources.ts'
import { lineageStore } from '../../dsh-plugin/store/lineage.ts'
import { cli } from '../cli/run.ts'
import { notesOf, readVault } from '../harness/grove.ts'
import { encodeBatch, readBatches } from '../harness/log-file.ts'
import { logBuilder } from '../harness/logs.ts'
import { scratch } from '../harness/paths.ts'

const home = findHome(scratch('import'))
const file = join(home.root, 'conversation-tree.json')
const main = logBuilder(home.root, { dialect: 'v4' }).create({ title: 'Main' }).turn('Why is the checkout page so slow?').turn('two')
const [listed, plain] = [main.fork(1).turn('listed'), main.fork(1).turn('plain')]
const edge = (childId: string) => ({ childId, parentId: main.id, atSeq: 9, turn: 1, snippet: 'Why is the checkout page so slow?', title: 'x', createdAt: 1 })
const save = (notes: object, pending: object[] = []) =>
  writeFileSync(file, `\uFEFF${JSON.stringify({ version: 1, edges: [edge(listed.id), { childId: 5 }, edge(plain.id)], pending, notes })}`)
let grove: Grove

async function pass(): Promise<string[]> {
  await readLogs(grove)
  const changed = importOldPlugins(grove)
  grove.forest.update([...changed, ...grove.annotations.refresh()])
  return changed
}
async function reopen(): Promise<void> {
  grove?.close()
  grove = await openGrove(home, fileSource(home.sessions))
}
const branch = (id: string) => findBranch({ grove }, id)!.branch
const edgeTo = (id: string) => lineageStore(grove.state.db).edgeTo(id)

beforeAll(reopen)
afterAll(() => grove.close())

test('notes and edges come in once, and the file is left as it is', async () => {
  expect(await pass()).toEqual([])
  save({ [main.id]: '主线', [listed.id]: 'Try a CDN', [plain.id]: 'Why is the checkou…', other: 3 }, [edge('never-made')])
  const before = readFileSync(file)
  await pass()
  expect([main, listed, plain].map(({ id }) => [branch(id).note, branch(id).noteIsDefault ?? false]))
    .toEqual([['主线', false], ['Try a CDN', false], ['Why is the checkou…', true]])
  expect([edgeTo(listed.id), edgeTo('never-made')]).toEqual([{ child: listed.id, parent: main.id, turn: 1, kind: 'fork' }, undefined])
  expect(branch(listed.id).madeByGrove).toBe(false)
  await reopen()
  expect([await pass(), readFileSync(file)]).toEqual([[], before])
})

test('a note changed there follows, unless it was changed or removed in Grove', async () => {
  grove.annotations.change(main.id, stored => ({ ...stored, note: undefined }))
  grove.annotations.change(plain.id, () => ({ note: 'Mine' }))
  save({ [main.id]: '主线二', [listed.id]: 'The CDN helped', [plain.id]: 'Theirs' })
  await pass()
  expect([main, listed, plain].map(({ id }) => branch(id).note)).toEqual([undefined, 'The CDN helped', 'Mine'])
})

test('an edge that is only in a log is found, and a broken registry is reported', async () => {
  const child = main.fork(1)
  child.append('plugin:conversation-tree/edge', edge(child.id), { ignorable: true }).turn('recorded')
  const [[header], ...batches] = readBatches(child.path)
  writeFileSync(child.path, Buffer.concat([[{ ...header, parentSession: main.id }], ...batches].map(rows => encodeBatch(rows))))
  writeFileSync(file, '{ "version": 1, ')
  expect(await pass()).toEqual([child.id])
  expect(edgeTo(child.id)).toMatchObject({ parent: main.id, turn: 1 })
  expect(grove.problems.list('en')).toMatchObject([{ subject: file }])
})

test('a sync by the built command puts an imported note in the vault', () => {
  const [other, vault] = [scratch('home'), scratch('vault')]
  const log = logBuilder(other).create({ title: 'Main' }).turn('one')
  writeFileSync(join(other, 'conversation-tree.json'), JSON.stringify({ version: 1, edges: [], pending: [], notes: { [log.id]: 'From before' } }))
  expect(cli(['sync', '--home', other, '--vault', vault]).status).toBe(0)
  expect(notesOf(readVault(vault), log.id)).toEqual([expect.stringContaining('From before')])
})

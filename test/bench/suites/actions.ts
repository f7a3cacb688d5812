import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../../harness/dsh.ts'
import type { Dialect } from '../../harness/log-file.ts'
import { logBuilder } from '../../harness/logs.ts'
import { inBothDialects, project } from '../history.ts'
import { call, current, elapsed, firstSync, lookNow, startWithout, timeCalls, timeTool, untilWritten, vaultOf, watched, withDsh } from '../host.ts'
import { number, type Row } from '../rows.ts'
import { type Reading, repeated, sample } from '../samples.ts'
import type { Bench, Suite } from '../suite.ts'
import { assertWritten } from '../vault.ts'
import { LAST_WORDS, times, workday } from '../workday.ts'

const SMALL = 4
const FORKS = 3

/** A session of `length` turns, and forks of two more turns along it. */
function writeTree(folder: string, dialect: Dialect, length: number) {
  const [home, cwd] = [join(folder, `${dialect}-${length}`), project(folder)]
  const root = logBuilder(home, { dialect, paced: true, cwd }).create({ title: 'A long day' })
  const addTurn = workday(root, 1, 'long')
  const turns = times(length, () => addTurn())
  const forks = times(FORKS, n => {
    const fork = root.fork(Math.ceil(length * (n + 1) / (FORKS + 1)))
    const addToFork = workday(fork, n + 2, 'long')
    turns.push(addToFork(), addToFork())
    return fork.id
  })
  return { home, cwd, length, turns, sessionId: root.id, forks }
}

type Tree = ReturnType<typeof writeTree>

const inVault = (dsh: Dsh, path: string | undefined): string => readFileSync(join(vaultOf(dsh), path!), 'utf8')

async function throughRoutes(dsh: Dsh, { sessionId, forks, length, turns }: Tree): Promise<Record<string, Reading>> {
  const once = (work: () => Promise<void>): Promise<Reading> => watched(dsh, () => elapsed(work))
  const timed = (work: () => Promise<void>): Promise<Reading> => timeCalls(dsh, work)
  const search = async (): Promise<void> => assert.equal((await call(dsh, 'search', { query: turns.at(-1)! })).hits.some(hit => hit.sessionId === forks.at(-1)), true)
  const exported = (format: 'mindmap' | 'outline' | 'canvas' | 'json', level: 'compact' | 'full' = 'compact') => timed(async () => {
    const { text } = await call(dsh, 'export', { sessionId, format, level })
    if (format === 'json') assert.equal(new Set(text.match(LAST_WORDS)).size, turns.length)
    else assert.ok(text.includes('A long day') && text.split('\n').length > Math.min(length, 20), `The ${format} is too short`)
  })
  return {
    '`tree`': await timed(async () => assert.equal((await call(dsh, 'tree', { sessionId })).tree.branches.flatMap(branch => branch.turns).length, turns.length)),
    '`turn`, in full': await timed(async () => assert.ok(JSON.stringify((await call(dsh, 'turn', { sessionId, turn: length })).items).includes(turns[length - 1]!))),
    '`compare` of four branches': await timed(async () => assert.equal((await call(dsh, 'compare', { sessionIds: [sessionId, ...forks] })).branches.length, FORKS + 1)),
    '`search`, the first': await once(search),
    '`search`, later': await timed(search),
    '`note`, all files written': await repeated(async attempt => {
      const note = { sessionId, turn: length - attempt, text: `Worth keeping ${attempt}` }
      const reading = await untilWritten(dsh, () => call(dsh, 'note', note))
      assert.ok(inVault(dsh, (await call(dsh, 'vault/files', note)).note).includes(note.text), 'The note is not in the vault')
      return reading
    }),
    '`export` as a mind map': await exported('mindmap'),
    '`export` as an outline': await exported('outline'),
    '`export` as a canvas': await exported('canvas'),
    '`export` as JSON': await exported('json'),
    '`export` as an outline, in full': await exported('outline', 'full'),
    '`export` as JSON, in full': await exported('json', 'full'),
  }
}

/** A new session asks, so that DSH need not open the log. */
async function mindTree(dsh: Dsh, { cwd, sessionId }: Tree): Promise<Reading> {
  const asker = await dsh.session(cwd)
  await dsh.say(asker, 'Hello', 'Hello.')
  return repeated(() => timeTool(dsh, asker, 'mind_tree', { sessionId }, /A long day/))
}

/** From the long branch, whose log DSH has not opened yet. */
const coldDraft = (dsh: Dsh, { sessionId, forks, turns, length }: Tree): Promise<Reading> => watched(dsh, () => elapsed(async () => {
  await call(dsh, 'bring-back/draft', { sourceId: sessionId, targetId: forks[0]! })
  assert.ok(dsh.model.requests.at(-1)!.messages.some(({ text }) => text.includes(turns[length - 1]!)), 'The model did not get the branch')
}))

/** DSH forks once untimed, so that neither timed fork pays for the first opening of the log. */
async function forks(dsh: Dsh, { sessionId, length }: Tree): Promise<Record<'fork' | 'nativeFork', Reading>> {
  const forkInDsh = async (): Promise<Reading> => {
    const reading = await watched(dsh, () => elapsed(() => dsh.fork(sessionId)))
    await lookNow(dsh)
    await current(dsh)
    return reading
  }
  await forkInDsh()
  const nativeFork = await forkInDsh()
  let child = ''
  const fork = await untilWritten(dsh, async () => ({ sessionId: child } = await call(dsh, 'fork', { requestId: randomUUID(), sessionId, turn: length })))
  assert.deepEqual((await call(dsh, 'lineage', { sessionId: child })).branch.parent, { id: sessionId, turn: length })
  assert.ok(inVault(dsh, (await call(dsh, 'vault/files', { sessionId: child })).note).includes(child), 'The fork has no note')
  return { fork, nativeFork }
}

const measure = (bench: Bench, tree: Tree, dialect: Dialect) => withDsh(bench, 'vault', async (dsh): Promise<Record<string, Reading>> => {
  await firstSync(dsh, await startWithout(dsh, tree.home))
  assertWritten(vaultOf(dsh), { turns: tree.turns, trees: 1 })
  return { ...await throughRoutes(dsh, tree), mindTree: await mindTree(dsh, tree), ...dialect === 'v0' && { draft: await coldDraft(dsh, tree), ...await forks(dsh, tree) } }
})

export const actions: Suite = async bench => {
  const at = (length: number) => {
    const trees = inBothDialects(dialect => writeTree(bench.folder, dialect, length))
    return sample(bench.fewRuns, dialect => measure(bench, trees[dialect], dialect))
  }
  const length = bench.size(200, SMALL + 1)
  const small = await at(SMALL)
  const { mindTree, draft, fork, nativeFork, ...routes } = await at(length)
  const row = (work: string, grove: Row['grove'] = {}, name = work): Row => ({ work, grove, baseline: [`at ${SMALL} turns`, small[name]!] })
  return {
    title: `Actions and exports through their doors, on a tree of ${number(length)} turns and ${FORKS} forks`,
    rows: [
      ...Object.entries(routes).map(([work, grove]) => row(work, grove)),
      { ...row('`mind_tree`, from call to result', mindTree, 'mindTree'), sharesLoop: true },
      { ...row('`bring-back/draft` from a branch that is not open in DSH', draft, 'draft'), sharesLoop: true },
      { ...row('`fork`, all files written', fork, 'fork'), sharesLoop: true },
      { work: '`fork`, all files written', grove: fork!, baseline: ['DSH\'s own fork', nativeFork!], sharesLoop: true },
    ],
  }
}

import assert from 'node:assert/strict'
import { join } from 'node:path'
import type { Dsh } from '../../harness/dsh.ts'
import { type History, inBothDialects, writeHistory, written } from '../history.ts'
import { call, current, elapsed, firstSync, startWithout, timeService, vaultOf, watched, withDsh } from '../host.ts'
import { runCli } from '../program.ts'
import { NONE, number, timesLess, under } from '../rows.ts'
import { inTurn, percentile, type Reading, sample } from '../samples.ts'
import type { Bench, Suite } from '../suite.ts'
import { assertWritten, changedSince, lastWrite, writeTimes } from '../vault.ts'
import { times } from '../workday.ts'

const NEWEST = 50
const CALLS = 100
const ABSENT = ['鲸', 'no such words']
/** Common and rare, long and short, in both languages. */
const QUERIES = ['timeout', 'connection pool', '连接', '的', 'of task 7.', '缓存 索引', ...ABSENT]

const idsOf = (history: History): string[] => history.trees.flatMap(({ ids }) => ids)

const baselines = (bench: Bench, history: History) => withDsh(bench, 'plain', async dsh => {
  const ids = idsOf(history)
  const addLogs = await startWithout(dsh, history.home)
  addLogs()
  return {
    list: await timeService(dsh, 'sessionPersistence.list', [], ids.length),
    titles: await timeService(dsh, 'sessionQuery.readTitleSnapshots', [ids], ids.length),
  }
})

/** When the last file of the newest trees was written. */
async function newestWrittenAt(dsh: Dsh, history: History): Promise<number> {
  const ends = await inTurn(history.trees.slice(-NEWEST), async ({ ids }) => {
    const { canvas } = await call(dsh, 'vault/files', { sessionId: ids[0]! })
    return lastWrite(join(vaultOf(dsh), canvas!, '..'))
  })
  return Math.max(...ends)
}

async function routes(dsh: Dsh, { trees }: History) {
  const forked = trees.filter(({ ids }) => ids.length > 1)
  const p95 = <Item>(items: Item[], ask: (item: Item) => Promise<void>): Promise<Reading> => watched(dsh, async () => {
    const spread = times(CALLS, index => items[index * 37 % items.length]!)
    return percentile(await inTurn(spread, item => elapsed(() => ask(item))), 0.95)
  })
  async function search(query: string): Promise<void> {
    const { hits } = await call(dsh, 'search', { query })
    assert.equal(hits.length > 0, !ABSENT.includes(query), `${hits.length} hits for "${query}"`)
  }
  return {
    forest: await p95(trees, async ({ workspace, ids }) => {
      const page = await call(dsh, 'forest', { sessionId: ids[0] })
      assert.equal(page.total, trees.filter(tree => tree.workspace === workspace).length)
    }),
    tree: await p95(trees, async ({ ids }) => assert.equal((await call(dsh, 'tree', { sessionId: ids[0]! })).tree.branches.length, ids.length)),
    compare: await p95(forked, async ({ ids }) => assert.equal((await call(dsh, 'compare', { sessionIds: ids })).branches.length, ids.length)),
    firstSearch: await watched(dsh, () => elapsed(() => search(QUERIES[0]!))),
    search: await p95(QUERIES, search),
  }
}

async function restart(bench: Bench, dsh: Dsh, sessions: number) {
  await dsh.stop()
  const before = writeTimes(vaultOf(dsh))
  const { ms, stdout } = runCli(bench, ['sync', '--home', dsh.home])
  assert.match(stdout, new RegExp(`^${sessions} conversations`))
  await dsh.start()
  const inDsh = await elapsed(async () => assert.equal((await current(dsh, 5)).sessions, sessions))
  await dsh.stop()
  return { restart: { value: ms }, restartInDsh: { value: inDsh }, writes: { value: changedSince(before, vaultOf(dsh)) } }
}

const inGrove = (bench: Bench, history: History) => withDsh(bench, 'vault', async dsh => {
  const sync = await firstSync(dsh, await startWithout(dsh, history.home))
  assertWritten(vaultOf(dsh), written(history))
  const newest = { value: await newestWrittenAt(dsh, history) - sync.startedAt }
  return { sync, newest, ...await routes(dsh, history), ...await restart(bench, dsh, idsOf(history).length) }
})

export const manySessions: Suite = async bench => {
  const sessions = bench.size(2000, 10)
  const histories = inBothDialects(dialect => writeHistory(bench.folder, dialect, sessions, 'short'))
  const taken = await sample(bench.runs, async dialect => ({
    ...dialect === 'v0' ? await baselines(bench, histories.v0) : {},
    ...await inGrove(bench, histories[dialect]),
  }))
  return {
    title: `${number(sessions)} sessions of 3 turns, in ${number(histories.v0.trees.length)} trees`,
    rows: [
      { work: 'First sync, all files written', grove: taken.sync, baseline: ['`readTitleSnapshots`', taken.titles], target: timesLess(2) },
      { work: `First sync, until the newest ${NEWEST} trees are written`, grove: taken.newest, target: under(2000) },
      { work: 'Restart with nothing changed: `dsh-grove sync`, less Node\'s start', grove: taken.restart, baseline: ['`list`', taken.list], target: timesLess(5) },
      { work: 'Restart with nothing changed: what is left of it once DSH is up', grove: taken.restartInDsh },
      { work: 'Vault files written by both restarts', unit: 'files', grove: taken.writes, target: NONE },
      ...(['forest', 'tree', 'search', 'compare'] as const).map(name => ({ work: `\`${name}\` route, p95 of ${CALLS} calls`, grove: taken[name], target: under(50) })),
      { work: 'The first search, which builds the index', grove: taken.firstSearch },
    ],
  }
}

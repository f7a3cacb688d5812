import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { annotationStore } from '../../../dsh-plugin/store/annotations.ts'
import { openState } from '../../../dsh-plugin/store/state.ts'
import type { Dsh } from '../../harness/dsh.ts'
import { groveFetch } from '../../harness/grove.ts'
import type { Dialect } from '../../harness/log-file.ts'
import { type Log, logBuilder } from '../../harness/logs.ts'
import { holdBack, inBothDialects, project } from '../history.ts'
import { call, current, elapsed, firstSync, lookNow, startWithout, untilWritten, vaultOf, watched, withDsh } from '../host.ts'
import { runCli } from '../program.ts'
import type { Row } from '../rows.ts'
import { inTurn, sample } from '../samples.ts'
import { type Shape, SHAPES, TURNS_PER_RETURN } from '../shapes.ts'
import type { Bench, Suite } from '../suite.ts'
import { assertWritten } from '../vault.ts'
import { times, workday } from '../workday.ts'

/** A tree of this shape, and one more ordinary turn to append at its tip. */
function build(folder: string, dialect: Dialect, shape: Shape, size: number) {
  const home = join(folder, `${dialect}-${SHAPES.indexOf(shape)}-${size}`)
  const root = logBuilder(home, { dialect, paced: true, cwd: project(folder) }).create({ title: 'An odd shape' })
  const turns: string[] = []
  const nextIn = (log: Log) => workday(log, turns.length + 1, 'chat')
  const addTurn = (log: Log, extra = {}): Log => {
    turns.push(nextIn(log)(extra))
    return log
  }
  const tip = shape.grow(addTurn(addTurn(root)), size, addTurn)
  return { home, turns, id: tip.id, path: relative(home, tip.path), next: holdBack(tip, 1, nextIn(tip))[0]!, cards: shape.hasCards ? size : 0, shape }
}

/** Lays the user's cards, with arrows, over the place where the tree will grow. Returns a check that they are all still there. */
async function addCards(dsh: Dsh, sessionId: string, count: number): Promise<() => void> {
  const path = join(vaultOf(dsh), (await call(dsh, 'vault/files', { sessionId })).canvas!)
  const read = (): { nodes: { id: string, y: number, height: number }[], edges: { id: string }[] } => JSON.parse(readFileSync(path, 'utf8'))
  const canvas = read()
  const top = Math.max(...canvas.nodes.map(({ y, height }) => y + height)) + 20
  const nodes = times(count, n => ({ id: `mine${n}`, type: 'text', text: `Thought ${n}`, x: (n % 30 - 15) * 280, y: top + Math.floor(n / 30) * 140, width: 260, height: 120 }))
  const edges = nodes.slice(1).map(({ id }, n) => ({ id: `to-${id}`, fromNode: nodes[n]!.id, toNode: id }))
  writeFileSync(path, JSON.stringify({ nodes: [...canvas.nodes, ...nodes], edges: [...canvas.edges, ...edges] }))
  // Grove leaves a file alone for a moment after someone saves it, and that wait is not work.
  const aMinuteAgo = new Date(Date.now() - 60_000)
  utimesSync(path, aMinuteAgo, aMinuteAgo)
  await lookNow(dsh)
  await current(dsh)
  return () => {
    const after = read()
    assert.equal(after.nodes.length, canvas.nodes.length + count + 1)
    assert.deepEqual(after.nodes.filter(({ id }) => id.startsWith('mine')), nodes)
    assert.deepEqual(after.edges.filter(({ id }) => id.startsWith('to-')), edges)
  }
}

/** Records them as another process would, since DSH 0.1 cannot deliver one to a v4 log. */
async function addReturns(dsh: Dsh, target: string): Promise<void> {
  const { db } = openState(join(dsh.home, 'grove'))
  const sources = (await call(dsh, 'tree', { sessionId: target })).tree.branches.filter(({ id }) => id !== target)
  const returns = sources.map(({ id }, n) => ({ source: id, through: 2, target, after: n * TURNS_PER_RETURN + 2, at: Date.now(), message: `message-${n}` }))
  for (const sent of returns) for (const id of [sent.source, target]) annotationStore(db).change(id, stored => ({ returns: [...stored.returns ?? [], sent] }))
  db.close()
  await lookNow(dsh)
  await current(dsh)
  const canvas = readFileSync(join(vaultOf(dsh), (await call(dsh, 'vault/files', { sessionId: target })).canvas!), 'utf8')
  assert.equal(canvas.split('↩').length - 1, returns.length)
}

const measure = (bench: Bench, { home, turns, id, path, next, cards, shape }: ReturnType<typeof build>) => withDsh(bench, 'vault', async dsh => {
  const sync = await firstSync(dsh, await startWithout(dsh, home))
  assertWritten(vaultOf(dsh), { turns, trees: 1 })
  const assertCards = cards > 0 ? await addCards(dsh, id, cards) : undefined
  if (shape.hasReturns) await addReturns(dsh, id)
  const turn = (await call(dsh, 'lineage', { sessionId: id })).branch.lastTurn + 1
  const more = await untilWritten(dsh, () => {
    appendFileSync(join(dsh.home, path), next.bytes)
    return call(dsh, 'vault/files', { sessionId: id, turn })
  })
  assertWritten(vaultOf(dsh), { turns: [...turns, next.words], trees: 1 })
  assertCards?.()
  return { sync, more, memory: { value: sync.addedMb } }
})

async function rowsOf(bench: Bench, shape: Shape): Promise<Row[]> {
  const size = bench.size(shape.size, 4)
  const at = (count: number) => {
    const trees = inBothDialects(dialect => build(bench.folder, dialect, shape, count))
    return sample(bench.fewRuns, dialect => measure(bench, trees[dialect]))
  }
  const [quarter, full] = [await at(Math.round(size / 4)), await at(size)]
  const row = (what: string, name: keyof typeof full): Row => ({ work: `${shape.name(size)}: ${what}`, grove: full[name], baseline: ['a quarter', quarter[name]] })
  const first = [row('first sync', 'sync'), { ...row('peak memory added', 'memory'), unit: 'MB' as const }]
  return [...shape.hasCards || shape.hasReturns ? [] : first, row('one more turn', 'more')]
}

async function refusals(bench: Bench): Promise<Row[]> {
  const log = join(bench.folder, 'huge.jsonl')
  writeFileSync(log, '')
  truncateSync(log, 3 * 2 ** 30)
  const body = JSON.stringify({ sessionId: 'none', text: 'x'.repeat(9 * 2 ** 20) })
  const taken = await withDsh(bench, 'grove', async dsh => {
    await dsh.start()
    await lookNow(dsh)
    return sample(bench.runs, async () => {
      const { ms, stderr } = runCli(bench, ['export', log, '--format', 'json'], 1)
      assert.match(stderr, /limit of 2 GiB/)
      const request = await watched(dsh, () => elapsed(async () => assert.equal((await groveFetch(dsh, 'note', { method: 'POST', body })).status, 413)))
      return { log: { value: ms }, request }
    }, ['v0'])
  })
  return [{ work: 'Refusing a log of 3 GiB, less Node\'s start', grove: taken.log }, { work: 'Refusing a request of 9 MiB', grove: taken.request }]
}

export const shapes: Suite = async bench => ({
  title: 'Odd shapes, against a quarter of the size: over 4x is worse than linear',
  rows: [...(await inTurn(SHAPES, shape => rowsOf(bench, shape))).flat(), ...await refusals(bench)],
})

import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Input, Output, RouteName } from '../../../shared-format/contract/index.ts'
import type { Dsh } from '../../harness/dsh.ts'
import { writeBusyWorkspace } from '../busy-workspace.ts'
import { call, current, extracted, firstSync, SETTLE_MS, startWithout, timeCalls, timeTool, untilWritten, withDsh } from '../host.ts'
import { number, type Row } from '../rows.ts'
import { type Reading, repeated, sample } from '../samples.ts'
import type { Bench, Suite } from '../suite.ts'
import { author, times } from '../workday.ts'

const NODES_PER_TOPIC = 10
/** The rows in which DSH runs a turn, opens a log or calls the model. */
const IN_DSH = /explore_tree|\/tree|clone|bring-back/

type Workspace = ReturnType<typeof writeBusyWorkspace>
type Readings = Record<string, Reading>

function timers(dsh: Dsh) {
  /** Lets the overviews of the last step be written first. */
  const settled = (measure: (attempt: number) => Promise<Reading>) => repeated(attempt => current(dsh).then(() => sleep(SETTLE_MS)).then(() => measure(attempt)))
  return {
    answered: <Name extends RouteName>(name: Name, input: Input<Name>, holds: (output: Output<Name>) => unknown) =>
      timeCalls(dsh, async () => assert.ok(holds(await call(dsh, name, input)), `${name} gave a wrong answer`)),
    written: (work: (attempt: number) => Promise<unknown>) => settled(attempt => untilWritten(dsh, () => work(attempt))),
  }
}

/** One topic for every few turns, each with questions under it and a link to the one before. */
async function record(dsh: Dsh, { cwd: workspace }: Workspace, nodes: number): Promise<void> {
  const { name } = author(2)
  let before: string | undefined
  for (let made = 0; made < nodes; made += NODES_PER_TOPIC) {
    const children = times(NODES_PER_TOPIC - 1, () => ({ kind: 'question' as const, title: `Does ${name()} slow ${name()}?` }))
    const { id } = await call(dsh, 'research/change', { workspace, command: { action: 'add', kind: 'topic', title: `Topic ${name()} ${name()}`, children } })
    if (before) await call(dsh, 'research/change', { workspace, command: { action: 'link', from: id, to: before, edgeKind: 'supports' } })
    before = id
  }
}

async function reading(dsh: Dsh, { cwd: workspace, root, forks, others }: Workspace): Promise<Readings> {
  const { answered } = timers(dsh)
  const exported = (format: 'outline' | 'canvas') =>
    answered('export', { sessionId: root, format, scope: 'workspace' }, ({ text }) => text.includes(`Look into problem ${others.length}`))
  return {
    '`forest`': await answered('forest', { sessionId: root }, ({ total }) => total === others.length + 1),
    '`tree`': await answered('tree', { sessionId: root }, ({ tree }) => tree.branches.length > forks.length),
    '`lineage`': await answered('lineage', { sessionId: root }, ({ descendants }) => descendants.length >= forks.length),
    '`subtree`': await answered('subtree', { sessionId: root }, ({ sessions }) => sessions.length > forks.length),
    '`export` of the workspace as an outline': await exported('outline'),
    '`export` of the workspace as a canvas': await exported('canvas'),
    '`bring-back/plan`': await answered('bring-back/plan', { sourceId: forks[0], targetId: root }, ({ sources }) => sources[0]!.newTurns > 0),
    '`bring-back/draft`': await answered('bring-back/draft', { sourceId: forks[0], targetId: root }, ({ text }) => text),
    '`research`, with all activity': await answered('research', { workspace, activity: true }, ({ nodes }) => nodes.length > others.length),
    '`research/history`': await answered('research/history', { workspace }, ({ entries }) => entries.length > 0),
  }
}

async function writing(dsh: Dsh, { cwd: workspace, root, forks }: Workspace): Promise<Readings> {
  const { written } = timers(dsh)
  const fork = (n: number): string => forks[n % forks.length]!
  return {
    '`mark`': await written(n => call(dsh, 'mark', { sessionId: fork(n), mark: 'dead-end', reason: `Too slow ${n}` })),
    '`bring-back/send`': await written(n => call(dsh, 'bring-back/send', { requestId: randomUUID(), sourceId: fork(n), targetId: root, text: `Found ${n}`, reply: false })),
    '`research/change`': await written(n => call(dsh, 'research/change', { workspace, command: { action: 'add', kind: 'topic', title: `One more topic ${n}` } })),
    '`clone`': await written(n => call(dsh, 'clone', { requestId: randomUUID(), sessionId: fork(n) })),
  }
}

async function asAgent(dsh: Dsh, { cwd, forks }: Workspace): Promise<Readings> {
  const asker = await dsh.session(cwd)
  await dsh.say(asker, 'Hello', 'Hello.')
  const tool = (name: string, args: (attempt: number) => object, expected: RegExp) => repeated(attempt => timeTool(dsh, asker, name, args(attempt), expected))
  return {
    '`explore_tree`, the overview': await tool('explore_tree', () => ({}), /Topic/),
    '`explore_tree`, a search': await tool('explore_tree', () => ({ action: 'find', query: 'slow' }), /slow/),
    '`explore_tree_record`': await tool('explore_tree_record', n => ({ action: 'add', kind: 'hypothesis', title: `The lock ${n} is to blame` }), /to blame/),
    '`/tree`': await timeCalls(dsh, async () => assert.match(await dsh.command(forks[0]!, '/tree'), /A long month/)),
  }
}

const measure = (bench: Bench, busy: Workspace, length: number) => withDsh(bench, 'vault', async (dsh): Promise<Readings> => {
  const sync = await firstSync(dsh, await startWithout(dsh, busy.home))
  const extraction = { value: await extracted(dsh, busy.cwd) - sync.startedAt }
  await record(dsh, busy, length)
  await current(dsh)
  const ofWrites = (readings: Readings): Readings => Object.fromEntries(Object.entries(readings).map(([work, taken]) => [`${work}, all files written`, taken]))
  const nativeFork = await timeCalls(dsh, () => dsh.fork(busy.others[0]!))
  return { ...ofWrites({ 'First sync': sync }), 'First sync, until research is extracted': extraction, ...await reading(dsh, busy), ...ofWrites(await writing(dsh, busy)), ...await asAgent(dsh, busy), nativeFork }
})

export const workspace: Suite = async bench => {
  const length = bench.size(400, 16)
  const at = (turns: number) => {
    const busy = writeBusyWorkspace(bench.folder, turns)
    return sample(bench.fewRuns, () => measure(bench, busy, turns), ['v0'])
  }
  const quarter = await at(Math.round(length / 4))
  const { nativeFork, ...full } = await at(length)
  const clone = '`clone`, all files written'
  return {
    title: `A busy workspace: ${number(length)} turns with forks and subagents, ${number(length * 2)} other conversations, ${number(length)} recorded research nodes`,
    rows: [
      ...Object.entries(full).map(([work, grove]): Row => ({ work, grove, baseline: ['a quarter', quarter[work]!], sharesLoop: IN_DSH.test(work) })),
      { work: clone, grove: full[clone]!, baseline: ['DSH\'s own fork', nativeFork!], sharesLoop: true },
    ],
  }
}

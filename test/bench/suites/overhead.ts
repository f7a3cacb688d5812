import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dsh } from '../../harness/dsh.ts'
import { notesOf, readVault } from '../../harness/grove.ts'
import { tokens } from '../../harness/tokens.ts'
import { until } from '../../harness/until.ts'
import { writeHistory } from '../history.ts'
import { current, elapsed, SETTLE_MS, stageLogs, STARTED_MS, vaultOf, withDsh } from '../host.ts'
import { number, withinPercent } from '../rows.ts'
import { inTurn, type Reading, sample } from '../samples.ts'
import type { Suite } from '../suite.ts'
import { author, times } from '../workday.ts'

/** Two boots of the same DSH differ by 6% or so, and it takes this many to tell 3%. */
const BOOTS_PER_RUN = 40
/** Six is the least that gives an interval. */
const STREAMS_PER_RUN = 6
const SESSIONS = 5
const TURNS = 4
const PAUSE_MS = 200

type Pair<Value> = Record<'grove' | 'plain', Value>

/** Each goes first half of the time, so that a drift of the machine cancels out. */
const inOrder = (n: number) => (n % 2 === 0 ? ['plain', 'grove'] as const : ['grove', 'plain'] as const)

/** Until DSH prints its address. The harness looks for that too seldom for a difference of 3%. */
async function boot(dsh: Dsh): Promise<number> {
  const printed = elapsed(() => sleep(1).then(() => until(() => dsh.output.includes('dsh web: '), { interval: 1, timeout: 90_000 })))
  const [ms] = await Promise.all([printed, dsh.start()])
  return ms
}

/** Starts DSH, with an untimed turn. Returns the conversations to time. */
async function warmUp(dsh: Dsh, reply: string): Promise<string[]> {
  await dsh.start()
  await sleep(STARTED_MS)
  const [first, ...ids] = await inTurn(times(SESSIONS + 1, () => dsh.workspace('streaming')), folder => dsh.session(folder))
  await dsh.say(first!, 'Ready?', reply)
  await sleep(SETTLE_MS)
  return ids
}

/** The time of the turns, by DSH's own events, with a model that never waits. */
async function converse(dsh: Dsh, id: string, reply: string): Promise<number> {
  for (const prompt of times(TURNS, turn => `Question ${turn + 1} of ${id}`)) {
    assert.equal((await dsh.say(id, prompt, `${reply}\n\nSo much for ${prompt}.`)).reason.kind, 'completed')
  }
  const total = (type: string): number => dsh.events(id).filter(event => event.type === type).reduce((sum, { time }) => sum + time, 0)
  return total('turn/end') - total('turn/start')
}

/** Both are running, and take turns by the conversation, since the machine's speed changes within seconds. */
async function streamBoth(hosts: Pair<Dsh>, reply: string, pair: number): Promise<Pair<Reading>> {
  const [grove, plain] = await Promise.all([warmUp(hosts.grove, reply), warmUp(hosts.plain, reply)])
  const ids = { grove, plain }
  const taken = { grove: { value: 0 }, plain: { value: 0 } }
  for (let n = 0; n < SESSIONS; n++) {
    for (const side of inOrder(pair + n)) {
      taken[side].value += await converse(hosts[side], ids[side][n]!, reply)
      // What is left to do after a conversation must not slow the other side's.
      await sleep(PAUSE_MS)
      await current(hosts.grove)
    }
  }
  await Promise.all([hosts.grove.stop(), hosts.plain.stop()])
  const vault = readVault(vaultOf(hosts.grove))
  for (const id of grove) assert.ok(notesOf(vault, id)[0]?.includes(`So much for Question ${TURNS}`), 'The streamed turns are not in the vault')
  return taken
}

async function bootBoth(hosts: Pair<Dsh>, pair: number): Promise<Pair<Reading>> {
  const taken = { grove: { value: 0 }, plain: { value: 0 } }
  for (const side of inOrder(pair)) {
    taken[side].value = await boot(hosts[side])
    await hosts[side].stop()
  }
  return taken
}

export const overhead: Suite = bench => withDsh(bench, 'plain', plain => withDsh(bench, 'vault', async grove => {
  const sessions = bench.size(200, 10)
  const { home } = writeHistory(bench.folder, 'v0', sessions, 'short')
  const { prose } = author(1)
  const reply = times(bench.size(60), index => prose(5, index % 3 === 0)).join('\n\n')

  // The first start makes DSH's own files, and Grove's first sync.
  for (const dsh of [plain, grove]) {
    stageLogs(dsh, home)()
    await dsh.start()
    if (dsh === grove) await current(dsh)
    await dsh.stop()
  }

  const boots = await sample(bench.runs * bench.size(BOOTS_PER_RUN, STREAMS_PER_RUN), (_, pair) => bootBoth({ grove, plain }, pair), ['v0'])
  const streams = await sample(bench.runs * STREAMS_PER_RUN, (_, pair) => streamBoth({ grove, plain }, reply, pair), ['v0'])
  const streamed = `Streaming ${number(SESSIONS * TURNS * tokens(reply).length)} tokens in ${SESSIONS * TURNS} turns`
  return {
    title: `DSH with Grove and a vault, and ${number(sessions)} sessions`,
    rows: [
      { work: 'Boot', grove: boots.grove, baseline: ['without Grove', boots.plain], target: withinPercent(3) },
      { work: streamed, grove: streams.grove, baseline: ['without Grove', streams.plain], target: withinPercent(3) },
    ],
  }
}))

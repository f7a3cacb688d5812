import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dsh } from '../../harness/dsh.ts'
import { notesOf, readVault } from '../../harness/grove.ts'
import { tokens } from '../../harness/tokens.ts'
import { until } from '../../harness/until.ts'
import { writeHistory } from '../history.ts'
import { current, elapsed, SETTLE_MS, stageLogs, STARTED_MS, vaultOf, withDsh } from '../host.ts'
import { number, withinPercent } from '../rows.ts'
import { inTurn, sample, type Series } from '../samples.ts'
import type { Suite } from '../suite.ts'
import { author, times } from '../workday.ts'

/** Two boots of the same DSH differ by 6% or so, and it takes this many to tell 3%. */
const BOOTS_PER_RUN = 40
/** Six is the least that gives an interval. */
const STREAMS_PER_RUN = 6
/** Together they outlast the time for which Grove holds work back from a busy DSH. */
const SESSIONS = 5
const TURNS = 4

/** Until DSH prints its address. The harness looks for that too seldom for a difference of 3%. */
async function boot(dsh: Dsh): Promise<number> {
  const printed = elapsed(() => sleep(1).then(() => until(() => dsh.output.includes('dsh web: '), { interval: 1, timeout: 90_000 })))
  const [ms] = await Promise.all([printed, dsh.start()])
  return ms
}

async function bootOnly(dsh: Dsh): Promise<number> {
  const ms = await boot(dsh)
  await dsh.stop()
  return ms
}

/** The time of the turns, by DSH's own events, with a model that never waits. An untimed turn and a pause come first. */
async function stream(dsh: Dsh, reply: string, hasGrove: boolean): Promise<number> {
  await dsh.start()
  await sleep(STARTED_MS)
  const [warmUp, ...ids] = await inTurn(times(SESSIONS + 1, () => dsh.workspace('streaming')), folder => dsh.session(folder))
  await dsh.say(warmUp!, 'Ready?', reply)
  await sleep(SETTLE_MS)
  for (const id of ids) {
    for (const prompt of times(TURNS, turn => `Question ${turn + 1} of ${id}`)) {
      assert.equal((await dsh.say(id, prompt, `${reply}\n\nSo much for ${prompt}.`)).reason.kind, 'completed')
    }
  }
  const total = (type: string): number => ids.flatMap(id => dsh.events(id)).filter(event => event.type === type).reduce((sum, { time }) => sum + time, 0)
  const ms = total('turn/end') - total('turn/start')
  if (hasGrove) await current(dsh)
  await dsh.stop()
  const vault = hasGrove && readVault(vaultOf(dsh))
  if (vault) for (const id of ids) assert.ok(notesOf(vault, id)[0]?.includes(`So much for Question ${TURNS}`), 'The streamed turns are not in the vault')
  return ms
}

export const overhead: Suite = bench => withDsh(bench, 'plain', plain => withDsh(bench, 'vault', async grove => {
  const sessions = bench.size(200, 10)
  const { home } = writeHistory(bench.folder, 'v0', sessions, 'short')
  const { prose } = author(1)
  const reply = times(bench.size(60), index => prose(5, index % 3 === 0)).join('\n\n')

  function inPairs(pairs: number, measure: (dsh: Dsh) => Promise<number>): Promise<Record<'grove' | 'plain', Series>> {
    return sample(pairs, async (_, pair) => {
      // Each goes first in half of the pairs, so that a drift of the machine cancels out.
      const early = pair % 2 === 0 ? await measure(plain) : undefined
      return { grove: { value: await measure(grove) }, plain: { value: early ?? await measure(plain) } }
    }, ['v0'])
  }

  // The first start makes DSH's own files, and Grove's first sync.
  for (const dsh of [plain, grove]) {
    stageLogs(dsh, home)()
    await dsh.start()
    if (dsh === grove) await current(dsh)
    await dsh.stop()
  }

  const boots = await inPairs(bench.runs * bench.size(BOOTS_PER_RUN, STREAMS_PER_RUN), bootOnly)
  const streams = await inPairs(bench.runs * STREAMS_PER_RUN, dsh => stream(dsh, reply, dsh === grove))
  const streamed = `Streaming ${number(SESSIONS * TURNS * tokens(reply).length)} tokens in ${SESSIONS * TURNS} turns`
  return {
    title: `DSH with Grove and a vault, and ${number(sessions)} sessions`,
    rows: [
      { work: 'Boot', grove: boots.grove, baseline: ['without Grove', boots.plain], target: withinPercent(3) },
      { work: streamed, grove: streams.grove, baseline: ['without Grove', streams.plain], target: withinPercent(3) },
    ],
  }
}))

import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dsh } from '../../harness/dsh.ts'
import { notesOf, readVault } from '../../harness/grove.ts'
import { tokens } from '../../harness/tokens.ts'
import { until } from '../../harness/until.ts'
import { writeHistory } from '../history.ts'
import { current, elapsed, stageLogs, STARTED_MS, vaultOf, withDsh } from '../host.ts'
import { number, withinPercent } from '../rows.ts'
import { inTurn, type Reading, sample } from '../samples.ts'
import type { Suite } from '../suite.ts'
import { author, times } from '../workday.ts'

/** Six is the least that gives an interval. */
const PAIRS_PER_RUN = 6
const TURNS = 3

/** Until DSH prints its address. The harness looks for that too seldom for a difference of 3%. */
async function boot(dsh: Dsh): Promise<number> {
  const printed = elapsed(() => sleep(1).then(() => until(() => dsh.output.includes('dsh web: '), { interval: 1, timeout: 90_000 })))
  const [ms] = await Promise.all([printed, dsh.start()])
  return ms
}

/** The time of a few turns with a model that never waits, by DSH's own events. An untimed turn warms up and takes the title. */
async function stream(dsh: Dsh, reply: string): Promise<{ id: string, ms: number }> {
  const id = await dsh.session(dsh.workspace('streaming'))
  const ends = await inTurn(times(TURNS + 1, turn => `Question ${turn + 1}`), prompt => dsh.say(id, prompt, `${reply}\n\nSo much for ${prompt}.`))
  assert.deepEqual(ends.map(({ reason }) => reason.kind), ends.map(() => 'completed'))
  const total = (type: string): number => dsh.events(id).filter(event => event.type === type).slice(1).reduce((sum, { time }) => sum + time, 0)
  return { id, ms: total('turn/end') - total('turn/start') }
}

async function visit(dsh: Dsh, reply: string, hasGrove: boolean): Promise<Record<'boot' | 'stream', Reading>> {
  const bootMs = await boot(dsh)
  await sleep(STARTED_MS)
  const { id, ms } = await stream(dsh, reply)
  if (hasGrove) await current(dsh)
  await dsh.stop()
  if (hasGrove) assert.ok(notesOf(readVault(vaultOf(dsh)), id)[0]?.includes(`So much for Question ${TURNS + 1}.`), 'The streamed turns are not in the vault')
  return { boot: { value: bootMs }, stream: { value: ms } }
}

export const overhead: Suite = bench => withDsh(bench, 'plain', plain => withDsh(bench, 'vault', async grove => {
  const sessions = bench.size(200, 10)
  const { home } = writeHistory(bench.folder, 'v0', sessions, 'short')
  const { prose } = author(1)
  const reply = times(bench.size(60), index => prose(5, index % 3 === 0)).join('\n\n')
  const without = () => visit(plain, reply, false)
  const withGrove = () => visit(grove, reply, true)

  // The first start makes DSH's own files, and Grove's first sync.
  for (const dsh of [plain, grove]) stageLogs(dsh, home)()
  await without()
  await withGrove()

  const taken = await sample(bench.runs * PAIRS_PER_RUN, async (_, pair) => {
    // Each goes first in half of the pairs, so that a drift of the machine cancels out.
    const early = pair % 2 === 0 ? await without() : undefined
    const { boot, stream } = await withGrove()
    const base = early ?? await without()
    return { boot, stream, plainBoot: base.boot, plainStream: base.stream }
  }, ['v0'])
  const streamed = `Streaming ${number(TURNS * tokens(reply).length)} tokens in ${TURNS} turns`
  return {
    title: `DSH with Grove and a vault, and ${number(sessions)} sessions`,
    rows: [
      { work: 'Boot', grove: taken.boot, baseline: ['without Grove', taken.plainBoot], target: withinPercent(3) },
      { work: streamed, grove: taken.stream, baseline: ['without Grove', taken.plainStream], target: withinPercent(3) },
    ],
  }
}))

import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { nameVault } from '../../harness/grove.ts'
import { type History, writeHistory, written } from '../history.ts'
import { runCli } from '../program.ts'
import { atMostTimes, number } from '../rows.ts'
import { median, type Reading, sample } from '../samples.ts'
import type { Bench, Suite } from '../suite.ts'
import { assertWritten, changedSince, writeTimes } from '../vault.ts'
import { times } from '../workday.ts'

const FACTOR = 10

function sync(bench: Bench, history: History): Record<'first' | 'memory' | 'again', Reading> {
  const vault = nameVault(history.home, join(bench.folder, 'vault'), { language: 'en' })
  const first = runCli(bench, ['sync', '--home', history.home])
  assertWritten(vault, written(history))
  const before = writeTimes(vault)
  const again = median(times(3, () => runCli(bench, ['sync', '--home', history.home]).ms))
  assert.equal(changedSince(before, vault), 0, 'A second sync wrote files')
  for (const folder of [vault, join(history.home, 'grove')]) rmSync(folder, { recursive: true })
  return { first: { value: first.ms }, memory: { value: first.peakMb }, again: { value: again } }
}

/** Only light v4 logs, which are several times quicker to make. */
export const growth: Suite = async bench => {
  const sessions = bench.size(2000, 10)
  const measure = (count: number, runs: number) => {
    const history = writeHistory(bench.folder, 'v4', count, 'chat')
    return sample(runs, async () => sync(bench, history), ['v4'])
  }
  const [few, many] = [await measure(sessions, bench.runs), await measure(sessions * FACTOR, bench.fewRuns)]
  const [name, target] = [`${number(sessions)} sessions`, atMostTimes(FACTOR)]
  return {
    title: `${number(sessions * FACTOR)} sessions without tool calls: \`dsh-grove sync\`, less an idle Node`,
    rows: [
      { work: 'First sync, all files written', grove: many.first, baseline: [name, few.first], target },
      { work: 'Peak memory', unit: 'MB', grove: many.memory, baseline: [name, few.memory], target },
      { work: 'Again, with nothing changed', grove: many.again, baseline: [name, few.again], target },
    ],
  }
}

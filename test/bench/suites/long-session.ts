import assert from 'node:assert/strict'
import { appendFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dsh } from '../../harness/dsh.ts'
import { readVault } from '../../harness/grove.ts'
import type { Dialect } from '../../harness/log-file.ts'
import { logBuilder } from '../../harness/logs.ts'
import { holdBack, inBothDialects, project } from '../history.ts'
import { call, current, elapsed, extracted, firstSync, lookNow, SETTLE_MS, startWithout, timeService, untilWritten, vaultOf, watched, withDsh } from '../host.ts'
import { runCli, runNode } from '../program.ts'
import { atMostTimes, number, type Row, timesLess } from '../rows.ts'
import { inTurn, type Reading, sample, typical } from '../samples.ts'
import type { Bench, Suite } from '../suite.ts'
import { assertWritten, lastWrite } from '../vault.ts'
import { times, workday } from '../workday.ts'

/** Added untimed, so that the timed turns land in a half-full part of the note and not in a new one. */
const FILLING_TURNS = 20
const TIMED_TURNS = 9
const PAUSE_MS = 200

type LongLog = ReturnType<typeof writeLongLog>

/** The turns that follow are the same whatever the length, and are kept as bytes to append. */
function writeLongLog(folder: string, dialect: Dialect, length: number) {
  const home = join(folder, `${dialect}-${length}`)
  const log = logBuilder(home, { dialect, paced: true, cwd: project(folder) }).create({ title: 'A long day' })
  const [addTurn, addLater] = [workday(log, 1, 'long'), workday(log, 2, 'long')]
  const turns = times(length, () => addTurn())
  const { id, path, events } = log
  const later = holdBack(log, FILLING_TURNS + TIMED_TURNS, addLater).map((held, index) => ({ ...held, turn: length + index + 1 }))
  return { home, cwd: project(folder), id, path, events, size: statSync(path).size, turns, later }
}

const coldRead = (bench: Bench, log: LongLog, service: Parameters<typeof timeService>[1]) => withDsh(bench, 'plain', async dsh => {
  const addLogs = await startWithout(dsh, log.home)
  addLogs()
  return timeService(dsh, service, [log.id], log.events)
})

/** With no vault, the answer of the `tree` route waits for nothing but the read. */
const firstRead = (bench: Bench, log: LongLog) => withDsh(bench, 'grove', async dsh => {
  const addLogs = await startWithout(dsh, log.home)
  return watched(dsh, () => elapsed(async () => {
    addLogs()
    const { tree } = await call(dsh, 'tree', { sessionId: log.id })
    assert.equal(tree.branches[0]?.turns.length, log.turns.length)
  }))
})

/** Asking for a turn that Grove has not read takes the same path as DSH's own news of one. */
async function oneMoreTurn(dsh: Dsh, log: LongLog): Promise<Reading> {
  const path = join(dsh.home, relative(log.home, log.path))
  appendFileSync(path, Buffer.concat(log.later.slice(0, FILLING_TURNS).map(({ bytes }) => bytes)))
  await lookNow(dsh)
  await current(dsh)
  await extracted(dsh, log.cwd)
  const readings = await inTurn(log.later.slice(FILLING_TURNS), async ({ turn, bytes }) => {
    await sleep(PAUSE_MS)
    return untilWritten(dsh, () => {
      appendFileSync(path, bytes)
      return call(dsh, 'vault/files', { sessionId: log.id, turn })
    })
  })
  assertWritten(vaultOf(dsh), { turns: [...log.turns, ...log.later.map(({ words }) => words)], trees: 1 })
  return typical(readings)
}

/** The first live turn pays for DSH waking the session, so the second is the one timed. */
async function liveTurn(dsh: Dsh, id: string): Promise<Reading> {
  await dsh.say(id, 'Are you there?', 'Awake again.')
  await sleep(SETTLE_MS)
  await dsh.say(id, 'And now?', 'All done for today.')
  await sleep(SETTLE_MS)
  await current(dsh)
  assert.ok(Object.values(readVault(vaultOf(dsh))).some(text => text.includes('All done for today.')), 'The live turn is not in the vault')
  return { value: lastWrite(vaultOf(dsh)) - dsh.events(id).findLast(event => event.type === 'turn/end')!.time }
}

const intoVault = (bench: Bench, log: LongLog, withLiveTurn = false) => withDsh(bench, 'vault', async dsh => {
  const sync = await firstSync(dsh, await startWithout(dsh, log.home))
  assertWritten(vaultOf(dsh), { turns: log.turns, trees: 1 })
  return { sync, more: await oneMoreTurn(dsh, log), live: withLiveTurn ? await liveTurn(dsh, log.id) : undefined }
})

function commandLine(bench: Bench, log: LongLog): Record<'exported' | 'floor', Reading> {
  const exported = runCli(bench, ['export', log.path, '--format', 'json'])
  assert.equal(JSON.parse(exported.stdout).turns.length, log.turns.length)
  return { exported: { value: exported.ms }, floor: { value: runNode([join(import.meta.dirname, '../floor.mjs'), log.path]).ms } }
}

export const longSession: Suite = async bench => {
  const length = bench.size(200, 2)
  const logs = inBothDialects(dialect => ({ long: writeLongLog(bench.folder, dialect, length), longer: writeLongLog(bench.folder, dialect, length * 10) }))

  const taken = await sample(bench.runs, async dialect => {
    const { long, longer } = logs[dialect]
    const readSession = dialect === 'v0' ? await coldRead(bench, long, 'sessionQuery.readSession') : undefined
    const inspect = dialect === 'v0' ? await coldRead(bench, long, 'sessionPersistence.inspect') : undefined
    const read = await firstRead(bench, long)
    const { sync, more, live } = await intoVault(bench, long, dialect === 'v0')
    const tenfold = await intoVault(bench, longer)
    const memory = { memory: { value: sync.addedMb }, readSessionMemory: readSession && { value: readSession.addedMb } }
    return { readSession, inspect, read, sync, more, live, longerSync: tenfold.sync, longerMore: tenfold.more, ...memory, ...commandLine(bench, long) }
  })

  const readSession: Row['baseline'] = ['`readSession`', taken.readSession]
  const [atLength, atTenfold] = [`at ${number(length)} turns`, `at ${number(length * 10)} turns`]
  const { v0: { long: v0 }, v4: { long: v4 } } = logs
  return {
    title: `One session of ${number(length)} turns: ${number(v0.events)} events in v0, ${number(v0.size / 1e6)} / ${number(v4.size / 1e6)} MB`,
    rows: [
      { work: 'First read into a tree', grove: taken.read, baseline: readSession, target: timesLess(10) },
      { work: 'First read into a tree', grove: taken.read, baseline: ['`inspect`', taken.inspect], target: timesLess(2) },
      { work: 'First sync, all files written', grove: taken.sync, baseline: readSession },
      { work: `First sync ${atTenfold}`, grove: taken.longerSync, baseline: [atLength, taken.sync] },
      { work: 'Peak memory added by the first sync', unit: 'MB', grove: taken.memory, baseline: ['`readSession`', taken.readSessionMemory], target: timesLess(4) },
      { work: 'One more turn, all files written', grove: taken.more, baseline: readSession, target: timesLess(100) },
      { work: `One more turn ${atTenfold}`, grove: taken.longerMore, baseline: [atLength, taken.more], target: atMostTimes(3) },
      { work: 'A live turn, from its end to the last file', grove: taken.live, baseline: readSession },
      { work: '`dsh-grove export`, less Node\'s start', grove: taken.exported, baseline: ['decompress and parse', taken.floor], target: timesLess(2) },
    ],
  }
}

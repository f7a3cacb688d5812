import assert from 'node:assert/strict'
import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Status } from '../../shared-format/status.ts'
import type { Dsh } from '../harness/dsh.ts'
import { groveStatus, nameVault, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import type { PackedPlugin } from '../harness/pack.ts'
import { root, writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { workday } from './long-log.ts'
import { medians, type Row, timeProcess, timeService, type Timing, withDsh, withStall } from './measure.ts'

const TURNS = 200
// Lets DSH's start-up work, and any pass that Grove has scheduled, finish outside the measurement.
const SETTLE_MS = 1500

/** One long session: its first read, one more turn, and its export. */
export async function longSession(plugin: PackedPlugin, folder: string): Promise<Row[]> {
  const source = join(folder, 'source')
  const cwd = join(folder, 'project')
  writeFiles(cwd, {})
  const log = logBuilder(source, { paced: true, cwd }).create({ title: 'A long day', cwd })
  const addTurn = workday(log)
  const { lastWords } = Array.from({ length: TURNS }, addTurn).at(-1)!
  const { events } = log
  const bytes = readFileSync(log.path)
  const next = { ...addTurn(), bytes: readFileSync(log.path).subarray(bytes.length) }
  writeFileSync(log.path, bytes)
  console.log(`Long session: ${TURNS} turns, ${events.toLocaleString('en')} events, ${(bytes.length / 1e6).toFixed(1)} MB on disk`)

  /** Starts DSH, and only then puts the log in its home, all at once: Grove would read it during start-up. */
  async function start(dsh: Dsh): Promise<{ path: string, addLog(): void }> {
    const path = join(dsh.home, relative(source, log.path))
    const staged = join(dsh.folder, 'staged')
    writeFileSync(staged, bytes)
    await dsh.start()
    await sleep(SETTLE_MS)
    mkdirSync(dirname(path), { recursive: true })
    return { path, addLog: () => renameSync(staged, path) }
  }

  const coldRead = (service: 'sessionQuery' | 'sessionPersistence', method: string): Promise<Timing> => withDsh([], async dsh => {
    const { addLog } = await start(dsh)
    addLog()
    const timing = await timeService(dsh, service, method, log.id)
    assert.equal(timing.items, events)
    return timing
  })

  const inGrove = () => withDsh([plugin.tarball], async dsh => {
    const vault = nameVault(dsh.home, join(dsh.folder, 'vault'))
    const { path, addLog } = await start(dsh)

    async function written(words: string): Promise<Status> {
      const holdsWords = (): boolean => Object.values(readVault(vault)).some(text => text.includes(words))
      const isCurrent = async (): Promise<boolean> => (await groveStatus(dsh)).state === 'current'
      await until(async () => await isCurrent() && holdsWords() && isCurrent(), { what: `"${words}" in the vault`, interval: 250 })
      const status = await groveStatus(dsh)
      assert.deepEqual(status.problems, [])
      return status
    }

    /** Grove's own account of the pass that follows `change`, which leaves out the wait for its next look at the disk. */
    async function passAfter(change: () => void, words: string): Promise<Record<'read' | 'whole', Timing>> {
      const { result: { lastPass }, stallMs } = await withStall(dsh, () => {
        change()
        return written(words)
      })
      assert.equal(lastPass?.logs, 1, 'The work was split over several passes, so the last one does not account for it')
      await sleep(SETTLE_MS)
      return { read: { ms: lastPass.readMs, stallMs }, whole: { ms: lastPass.readMs + lastPass.writeMs, stallMs } }
    }

    const first = await passAfter(addLog, lastWords)
    const refresh = await passAfter(() => appendFileSync(path, next.bytes), next.lastWords)

    // The first live turn pays for DSH waking the session, so the second is the one timed.
    await dsh.say(log.id, 'Are you there?', 'Awake again.')
    await sleep(SETTLE_MS)
    await dsh.say(log.id, 'And now?', 'All done for today.')
    await written('All done for today.')
    const ended = dsh.events(log.id).findLast(event => event.type === 'turn/end')!.time
    const lastWrite = Math.max(...Object.keys(readVault(vault)).map(file => statSync(join(vault, file)).mtimeMs))
    return { firstRead: first.read, firstSync: first.whole, refresh: refresh.whole, live: { ms: lastWrite - ended } }
  })

  function exports(): Record<'exported' | 'floor', Timing> {
    const cli = join(plugin.dist, 'cli.js')
    const exported = timeProcess(cli, 'export', log.path, '--format', 'json')
    assert.equal(JSON.parse(exported.output).turns.length, TURNS)
    const floor = timeProcess(join(root, 'test/bench/floor.mjs'), log.path)
    const bare = timeProcess('--eval', '').ms
    return { exported: { ms: exported.ms - bare }, floor: { ms: floor.ms - bare } }
  }

  const { readSession, inspect, firstRead, firstSync, refresh, live, exported, floor } = await medians(async () => ({
    readSession: await coldRead('sessionQuery', 'readSession'),
    inspect: await coldRead('sessionPersistence', 'inspect'),
    ...await inGrove(),
    ...exports(),
  }))
  const againstReadSession = { baselineName: 'readSession', baseline: readSession }
  return [
    { work: 'First read', grove: firstRead, ...againstReadSession, target: 10 },
    { work: 'First read', grove: firstRead, baselineName: 'inspect', baseline: inspect, target: 2 },
    { work: 'First read, and all files written', grove: firstSync, ...againstReadSession },
    { work: 'One more turn: read, and files written', grove: refresh, ...againstReadSession, target: 100 },
    { work: 'A live turn: from its end to the last file', grove: live, ...againstReadSession },
    { work: 'dsh-grove export, less Node\'s start', grove: exported, baselineName: 'decompress and parse', baseline: floor, target: 2 },
  ]
}

import assert from 'node:assert/strict'
import { cpSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Input, Output, RouteName } from '../../shared-format/contract/index.ts'
import type { Status } from '../../shared-format/status.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveFetch, groveStatus, nameVault } from '../harness/grove.ts'
import { call as callTool } from '../harness/model.ts'
import type { PackedPlugin } from '../harness/pack.ts'
import { until } from '../harness/until.ts'
import { type Reading, repeated } from './samples.ts'
import type { Bench } from './suite.ts'
import { lastWrite } from './vault.ts'

/** Lets the work that follows a step finish outside a measurement. */
export const SETTLE_MS = 600
/** The same for DSH's start, a second after which Grove's worker starts. */
export const STARTED_MS = 1000 + SETTLE_MS
const PATIENCE_MS = 300_000

/** A reading, with the growth of DSH's peak memory meanwhile. */
export interface Watched extends Reading { addedMb: number }

export async function installProfiles(plugin: PackedPlugin, folder: string): Promise<Bench['installed']> {
  async function install(name: string, ...specs: string[]): Promise<string> {
    const dsh = await createDsh({ folder: join(folder, name) })
    for (const spec of [`file:${join(import.meta.dirname, 'probe')}`, ...specs]) await dsh.install(spec)
    await dsh.dispose()
    return dsh.home
  }
  return { plain: await install('plain'), grove: await install('grove', plugin.tarball) }
}

export const vaultOf = (dsh: Dsh): string => join(dsh.folder, 'vault')

/** Gives `use` a DSH of its own, not yet started: without Grove, with it, or with it and a vault. */
export async function withDsh<T>(bench: Bench, kind: 'plain' | 'grove' | 'vault', use: (dsh: Dsh) => Promise<T>): Promise<T> {
  const dsh = await createDsh()
  try {
    cpSync(join(bench.installed[kind === 'plain' ? kind : 'grove'], 'profiles'), join(dsh.home, 'profiles'), { recursive: true, verbatimSymlinks: true })
    if (kind === 'vault') nameVault(dsh.home, vaultOf(dsh), { language: 'en' })
    return await use(dsh)
  } finally {
    await dsh.dispose()
  }
}

/** Copies the logs of the home `source`, and returns a function that makes them `dsh`'s only ones, all at once. */
export function stageLogs(dsh: Dsh, source: string): () => void {
  const [staged, sessions] = [join(dsh.folder, 'staged'), join(dsh.home, 'sessions')]
  cpSync(join(source, 'sessions'), staged, { recursive: true, preserveTimestamps: true })
  return () => {
    rmSync(sessions, { recursive: true, force: true })
    renameSync(staged, sessions)
  }
}

/** Starts DSH with no logs, since Grove would read them during start-up. Returns the function that brings in those of `source`. */
export async function startWithout(dsh: Dsh, source: string): Promise<() => void> {
  const addLogs = stageLogs(dsh, source)
  await dsh.start()
  await sleep(STARTED_MS)
  return addLogs
}

async function probe<T>(dsh: Dsh, request: object): Promise<T> {
  const response = await fetch(`${dsh.origin}/bench-probe`, { method: 'POST', body: JSON.stringify(request) })
  if (!response.ok) throw new Error(`The probe failed: ${await response.text()}`)
  return await response.json() as T
}

/** Times one call of a DSH service inside DSH. It must return this many events or entries. */
export async function timeService(dsh: Dsh, call: `${'sessionQuery' | 'sessionPersistence'}.${string}`, args: unknown[], items: number): Promise<Watched> {
  const [service, method] = call.split('.')
  const timed = await probe<Watched & { items: number }>(dsh, { action: 'time', service, method, args })
  assert.equal(timed.items, items, `${call} returned ${timed.items} items, not ${items}`)
  return timed
}

/** Watches DSH while `work` runs, which returns the figure. */
export async function watched(dsh: Dsh, work: () => Promise<number>): Promise<Watched> {
  await probe(dsh, { action: 'watch' })
  return { value: await work(), ...await probe<Omit<Watched, 'value'>>(dsh, { action: 'stop' }) }
}

export async function elapsed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The typical time of a few calls. */
export const timeCalls = (dsh: Dsh, work: () => unknown): Promise<Reading> => repeated(() => watched(dsh, () => elapsed(work)))

/** Calls a route as the Obsidian plugin does. */
export async function call<Name extends RouteName>(dsh: Dsh, name: Name, input: Input<Name>): Promise<Output<Name>> {
  const response = await groveFetch(dsh, name, { method: 'POST', body: JSON.stringify(input) })
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status} ${await response.text()}`)
  return await response.json() as Output<Name>
}

/** Has Grove look at the logs now, and not at its next round. Resolves when that pass has ended. */
export const lookNow = (dsh: Dsh): Promise<object> => call(dsh, 'vault/renamed', {})

/** Waits until Grove has nothing left to write. A problem fails the suite. */
export async function current(dsh: Dsh, interval = 50): Promise<Status> {
  const status = await until(async () => {
    const now = await groveStatus(dsh)
    return (now.state === 'current' || now.problems.length > 0) && now
  }, { what: 'the vault to be current', interval, timeout: PATIENCE_MS })
  assert.deepEqual(status.problems, [])
  return status
}

/** Research extraction follows a sync in the background. Waits for its end, and returns when that was. */
export async function extracted(dsh: Dsh, workspace: string): Promise<number> {
  const newest = async () => (await call(dsh, 'research/history', { workspace, automatic: true, limit: 1 })).entries[0]
  return until(async () => {
    const [before, after] = [await newest(), await sleep(SETTLE_MS).then(newest)]
    return before?.seq === after?.seq && after?.at
  }, { what: 'research to be extracted', timeout: PATIENCE_MS })
}

/** From the tool's call to its result, by DSH's own events. */
export const timeTool = (dsh: Dsh, sessionId: string, name: string, args: object, expected: RegExp): Promise<Watched> => watched(dsh, async () => {
  await dsh.say(sessionId, `Use a tool, after event ${dsh.events(sessionId).length}`, callTool(name, args), 'There it is.')
  const [called, result] = ['tool/call', 'tool/result'].map(type => dsh.events(sessionId).findLast(event => event.type === type)!)
  assert.match(JSON.stringify(result!.data), expected)
  return result!.time - called!.time
})

/** From the start of `work` until it has answered and the last file is on disk, by the files' own times. */
export async function untilWritten(dsh: Dsh, work: () => Promise<unknown>): Promise<Watched & { startedAt: number }> {
  let startedAt = 0
  const answered = await watched(dsh, async () => {
    startedAt = Date.now()
    const ms = await elapsed(work)
    await current(dsh)
    return ms
  })
  const written = lastWrite(vaultOf(dsh)) - startedAt
  // A file's time can lag the clock by a tick of the kernel.
  assert.ok(written > -20, 'No file was written')
  return { ...answered, value: Math.max(answered.value, written), startedAt }
}

/** The first sync of the logs that `addLogs` brings in. */
export const firstSync = (dsh: Dsh, addLogs: () => void): ReturnType<typeof untilWritten> => untilWritten(dsh, () => {
  addLogs()
  return lookNow(dsh)
})

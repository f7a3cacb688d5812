import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { root } from '../harness/paths.ts'

export interface Timing { ms: number, stallMs?: number }

/** One line of the table: Grove against a baseline from the same run. `target` is the ratio to reach. */
export interface Row { work: string, grove: Timing, baselineName: string, baseline: Timing, target?: number }

const RUNS = 3

/** Runs `measure` several times and gives the median of each named timing. */
export async function medians<Name extends string>(measure: () => Promise<Record<Name, Timing>>): Promise<Record<Name, Timing>> {
  const runs: Record<Name, Timing>[] = []
  while (runs.length < RUNS) runs.push(await measure())
  const middle = (values: number[]): number | undefined => values.sort((a, b) => a - b)[values.length >> 1]
  return Object.fromEntries((Object.keys(runs[0]!) as Name[]).map(name => [name, {
    ms: middle(runs.map(run => run[name].ms)),
    stallMs: middle(runs.flatMap(run => run[name].stallMs ?? [])),
  }])) as Record<Name, Timing>
}

/** Gives `use` a DSH of its own, not yet started, with the probe and these plugins installed. */
export async function withDsh<T>(plugins: string[], use: (dsh: Dsh) => Promise<T>): Promise<T> {
  const dsh = await createDsh()
  try {
    for (const spec of [`file:${join(root, 'test/bench/probe')}`, ...plugins]) await dsh.install(spec)
    return await use(dsh)
  } finally {
    await dsh.dispose()
  }
}

async function probe<T>(dsh: Dsh, request: object): Promise<T> {
  const response = await fetch(`${dsh.origin}/bench-probe`, { method: 'POST', body: JSON.stringify(request) })
  if (!response.ok) throw new Error(`The probe failed: ${await response.text()}`)
  return await response.json() as T
}

/** Times one call of a DSH service inside DSH. `items` counts the events or entries that it returned. */
export const timeService = (dsh: Dsh, service: 'sessionQuery' | 'sessionPersistence', method: string, ...args: unknown[]) =>
  probe<Timing & { items: number }>(dsh, { action: 'time', service, method, args })

/** DSH's longest stall while `work` runs. */
export async function withStall<T>(dsh: Dsh, work: () => Promise<T>): Promise<{ result: T, stallMs: number }> {
  await probe(dsh, { action: 'watch' })
  return { result: await work(), ...await probe<{ stallMs: number }>(dsh, { action: 'stall' }) }
}

/** Runs Node to its end. */
export function timeProcess(...args: string[]): Timing & { output: string } {
  const start = performance.now()
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: Infinity })
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed:\n${stderr}`)
  return { ms: performance.now() - start, output: stdout }
}

import type { Dialect } from '../harness/log-file.ts'

export const DIALECTS = ['v0', 'v4'] as const

/** One figure from one run, with the longest block of DSH's event loop meanwhile. */
export interface Reading { value: number, stallMs?: number }

/** The readings of one figure, in the order of the runs. */
export type Series = Partial<Record<Dialect, Reading[]>>

export const percentile = (values: number[], share: number): number => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2
}

/** The 95% interval of the median by the sign test, which assumes nothing of the noise. It takes six values. */
export function medianInterval(values: number[]): [low: number, high: number] {
  const sorted = values.toSorted((a, b) => a - b)
  const count = sorted.length
  let dropped = -1
  for (let k = 0, chance = 2 ** -count, tail = chance; tail <= 0.025; tail += chance *= (count - k) / ++k) dropped = k
  return [sorted[dropped] ?? -Infinity, sorted[count - 1 - dropped] ?? Infinity]
}

/** Several calls as one reading. */
export const typical = (readings: Reading[]): Reading => ({
  value: median(readings.map(({ value }) => value)),
  stallMs: Math.max(...readings.map(({ stallMs }) => stallMs ?? 0)),
})

export async function inTurn<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = []
  for (const item of items) results.push(await work(item))
  return results
}

export const repeated = async (measure: (attempt: number) => Promise<Reading>): Promise<Reading> => typical(await inTurn([0, 1, 2], measure))

/** Takes each run in each dialect, so that a slow minute falls on Grove and its baselines alike. */
export async function sample<Name extends string>(
  runs: number,
  measure: (dialect: Dialect, run: number) => Promise<Partial<Record<Name, Reading>>>,
  dialects: readonly Dialect[] = DIALECTS,
): Promise<Record<Name, Series>> {
  const all: Record<string, Series> = {}
  for (let run = 0; run < runs; run++) {
    for (const dialect of dialects) {
      for (const [name, reading] of Object.entries<Reading | undefined>(await measure(dialect, run))) {
        if (reading) ((all[name] ??= {})[dialect] ??= []).push(reading)
      }
    }
  }
  return all
}

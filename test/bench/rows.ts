import { median, medianInterval, type Series } from './samples.ts'

export type Verdict = 'met' | 'unclear' | 'missed'

export interface Target {
  text: string
  judge(grove: number[], baseline: number[]): Verdict
  /** How Grove stands against the baseline, where a ratio of medians would not say it. */
  compare?(grove: number[], baseline: number[]): string
}

/** One line of the table. */
export interface Row {
  work: string
  /** Default: ms. */
  unit?: 'MB' | 'files'
  grove: Series
  /** From the same run. One that has only v0 stands for v4 too. */
  baseline?: [name: string, series: Series]
  target?: Target
  /** DSH does work of its own in this row, so its stalls are not counted as Grove's. */
  sharesLoop?: boolean
}

export const number = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 })

const verdict = (holds: boolean): Verdict => holds ? 'met' : 'missed'

export const timesLess = (factor: number): Target =>
  ({ text: `${factor}x less`, judge: (grove, baseline) => verdict(median(grove) * factor <= median(baseline)) })

export const atMostTimes = (factor: number): Target =>
  ({ text: `at most ${factor}x`, judge: (grove, baseline) => verdict(median(grove) <= median(baseline) * factor) })

export const under = (ms: number): Target => ({ text: `under ${number(ms)} ms`, judge: grove => verdict(median(grove) < ms) })

export const NONE: Target = { text: 'none', judge: grove => verdict(grove.every(value => value === 0)) }

/** For runs taken in pairs. It is met or missed only if the whole interval lies on one side. */
export function withinPercent(limit: number): Target {
  const added = (grove: number[], baseline: number[]): number[] => grove.map((value, run) => (value / baseline[run]! - 1) * 100)
  const signed = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 1, signDisplay: 'exceptZero' })
  return {
    text: `within ${limit}%`,
    judge(grove, baseline) {
      const [low, high] = medianInterval(added(grove, baseline))
      return high <= limit ? 'met' : low > limit ? 'missed' : 'unclear'
    },
    compare(grove, baseline) {
      const percents = added(grove, baseline)
      return `${signed(median(percents))}% (${medianInterval(percents).map(signed).join(' to ')}; ${percents.length} pairs)`
    },
  }
}

/** The row for the longest stall among `rows`, if any of them has one. */
export function longestStall(rows: Row[]): Row[] {
  const stalls = rows.filter(row => !row.sharesLoop).flatMap(({ work, grove }) => Object.entries(grove).flatMap(([dialect, readings]) => {
    const values = readings.flatMap(({ stallMs }) => stallMs ?? [])
    return values.length > 0 ? [{ work, dialect, values }] : []
  })).sort((a, b) => median(a.values) - median(b.values))
  const worst = stalls.at(-1)
  // Of the entries for one dialect, the last stays.
  const grove = Object.fromEntries(stalls.map(({ dialect, values }) => [dialect, values.map(value => ({ value }))]))
  return worst ? [{ work: `Longest stall in any row ("${worst.work}")`, grove, target: under(20) }] : []
}

import type { PackedPlugin } from '../harness/pack.ts'
import type { Row } from './rows.ts'

export interface Bench {
  plugin: PackedPlugin
  /** Empty, and removed after the suite. */
  folder: string
  /** DSH homes to copy profiles from, with the probe installed. */
  installed: Record<'plain' | 'grove', string>
  runs: number
  /** A third as many, for the largest sizes and for rows without a target. */
  fewRuns: number
  /** `count` at this run's `--scale`. */
  size(count: number, least?: number): number
}

export type Suite = (bench: Bench) => Promise<{ title: string, rows: Row[] }>

// `npm run bench [-- SUITE ...]`: Grove beside DSH's own readers, measured in one run on one machine.
import { rmSync } from 'node:fs'
import { availableParallelism, cpus, loadavg } from 'node:os'
import { join } from 'node:path'
import { type PackedPlugin, packPlugin } from '../harness/pack.ts'
import { scratch } from '../harness/paths.ts'
import { longSession } from './long-session.ts'
import type { Row } from './measure.ts'

/** A suite gets the packed plugin and an empty folder, and returns its rows. */
const SUITES: Record<string, (plugin: PackedPlugin, folder: string) => Promise<Row[]>> = {
  'long-session': longSession,
}

function table(rows: Row[]): string {
  const ms = (value?: number): string => value === undefined ? '' : value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 })
  const header = ['Work', 'Grove ms', 'stall ms', 'Baseline', 'ms', 'stall ms', 'Ratio', 'Target']
  const cells = [header, ...rows.map(({ work, grove, baselineName, baseline, target }) => {
    const ratio = baseline.ms / grove.ms
    const verdict = target ? `${target}x ${ratio >= target ? 'met' : 'missed'}` : ''
    return [work, ms(grove.ms), ms(grove.stallMs), baselineName, ms(baseline.ms), ms(baseline.stallMs), `${ratio.toFixed(1)}x`, verdict]
  })]
  const widths = header.map((_, column) => Math.max(...cells.map(row => row[column]!.length)))
  const isText = (column: number): boolean => ['Work', 'Baseline', 'Target'].includes(header[column]!)
  cells.splice(1, 0, widths.map((width, column) => isText(column) ? '-'.repeat(width) : ':'.padStart(width, '-')))
  const pad = (cell: string, column: number): string => isText(column) ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!)
  return cells.map(row => `| ${row.map(pad).join(' | ')} |`).join('\n')
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)
const unknown = names.find(name => !Object.hasOwn(SUITES, name))
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(', ')}`)
  process.exit(1)
}

const folder = scratch('bench')
try {
  const plugin = await packPlugin(join(folder, 'plugin'))
  const rows: Row[] = []
  for (const name of names) rows.push(...await SUITES[name]!(plugin, join(folder, name)))
  console.log(`\n${table(rows)}\n`)
  console.log('Medians of 3 runs, each in a fresh process. A stall is the longest block of DSH\'s event loop.')
  console.log(`Node ${process.versions.node}, ${availableParallelism()} x ${cpus()[0]?.model}, load ${loadavg()[0]!.toFixed(1)}`)
} finally {
  rmSync(folder, { recursive: true, force: true })
}

import { number, type Row } from './rows.ts'
import { DIALECTS, median, type Reading } from './samples.ts'

const HEADER = ['Work', 'Grove, v0 log', 'Grove, v4 log', 'Stall, ms', 'Baseline', 'Grove against it', 'Target', 'Verdict']

const valuesOf = (readings: Reading[] = []): number[] => readings.map(({ value }) => value)

function figure(readings: Reading[] | undefined, unit: string): string {
  if (!readings) return ''
  const values = valuesOf(readings)
  const [least, most] = [number(Math.min(...values)), number(Math.max(...values))]
  return `${number(median(values))} ${unit}${least === most ? '' : ` (${least}–${most})`}`
}

function stall(readings: Reading[] = []): string {
  const stalls = readings.flatMap(({ stallMs }) => stallMs ?? [])
  return stalls.length > 0 ? number(median(stalls)) : ''
}

function ratio(grove: number[], baseline: number[]): string {
  const share = median(grove) / median(baseline)
  return share < 0.95 ? `${number(1 / share)}x less` : `${number(share)}x`
}

const both = (parts: string[]): string => parts.filter(Boolean).join(' / ')

function cellsOf({ work, unit: given, grove, baseline, target, sharesLoop }: Row): string[] {
  const unit = given ?? 'ms'
  const [name, series = {}] = baseline ?? []
  const pairs = DIALECTS.filter(dialect => grove[dialect]).map(dialect => [valuesOf(grove[dialect]), valuesOf(series[dialect] ?? series.v0)] as const)
  const verdicts = pairs.map(pair => target?.judge(...pair) ?? '').map(verdict => verdict === 'missed' ? '**missed**' : verdict)
  const stalls = both(DIALECTS.map(dialect => stall(grove[dialect])))
  // A baseline in both dialects is Grove at another size, or runs outside DSH.
  const baselineStall = series.v4 ? '' : stall(series.v0)
  return [
    work,
    ...DIALECTS.map(dialect => figure(grove[dialect], unit)),
    stalls && sharesLoop ? `${stalls} †` : stalls,
    name ? `${name}: ${both(DIALECTS.map(dialect => figure(series[dialect], unit)))}${baselineStall && `, stall ${baselineStall}`}` : '',
    name ? both(pairs.map(pair => (target?.compare ?? ratio)(...pair))) : '',
    target?.text ?? '',
    both([...new Set(verdicts)]),
  ]
}

/** One Markdown table, with a bold line before the rows of each section. */
export function table(sections: { title: string, rows: Row[] }[]): string {
  const lines = sections.flatMap(({ title, rows }) => [HEADER.map((_, column) => column === 0 ? `**${title}**` : ''), ...rows.map(cellsOf)])
  return [HEADER, HEADER.map(() => '---'), ...lines].map(cells => `| ${cells.join(' | ')} |`).join('\n')
}

export const LEGEND = [
  '- A figure is the median of its runs, with their range if they differ. Where a cell has two figures, they are v0 / v4.',
  '- v0 is the log format of DSH 0.1, and v4 that of 0.2. The bench runs DSH 0.1, which cannot read v4: Grove on a v4 log is compared',
  '  with DSH on the same conversation in v0, and rows in which DSH must open the log have no v4 figure.',
  '- A stall is the longest block of DSH\'s event loop. † marks one that includes DSH\'s own work, and is left out of the longest stall.',
  '- A percentage is the median of paired runs, with its 95% interval. "unclear" means that the interval holds the target.',
].join('\n')

// `npm run bench [-- SUITE ...] [--runs N] [--scale X]`: Grove beside DSH, measured in one run on one machine.
// The report goes to standard output as Markdown, and progress to standard error.
import { mkdirSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os'
import { join } from 'node:path'
import { Command } from 'commander'
import { z } from 'zod'
import { packPlugin } from '../harness/pack.ts'
import { scratch } from '../harness/paths.ts'
import { installProfiles } from './host.ts'
import { longestStall } from './rows.ts'
import type { Suite } from './suite.ts'
import { actions } from './suites/actions.ts'
import { growth } from './suites/growth.ts'
import { longSession } from './suites/long-session.ts'
import { manySessions } from './suites/many-sessions.ts'
import { overhead } from './suites/overhead.ts'
import { shapes } from './suites/shapes.ts'
import { view } from './suites/view.ts'
import { workspace } from './suites/workspace.ts'
import { LEGEND, table } from './table.ts'

const SUITES: Record<string, Suite> = { overhead, 'long-session': longSession, 'many-sessions': manySessions, growth, shapes, actions, workspace, view }

const program = new Command('npm run bench --')
  .argument('[suites...]', `default: all of ${Object.keys(SUITES).join(', ')}`)
  .option('--runs <count>', 'how often to take each figure', '3')
  .option('--scale <factor>', 'multiplies every size; the targets are for 1', '1')
  .parse()
const parsed = z.object({
  suites: z.array(z.enum(Object.keys(SUITES))),
  runs: z.coerce.number().int().positive(),
  scale: z.coerce.number().positive(),
}).safeParse({ suites: program.args, ...program.opts() })
const { suites, runs, scale } = parsed.data ?? program.error(z.prettifyError(parsed.error))

const folder = process.env.GROVE_TEST_SCRATCH = scratch('bench')
const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 })
// Added last, so that it follows the harness's own listeners, which end what is still running.
const finish = (code: number): never => process.once('exit', () => remove(folder)).exit(code)
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => finish(130))

async function main(): Promise<boolean> {
  const load = loadavg()[0]!
  const plugin = await packPlugin(join(folder, 'plugin'))
  const installed = await installProfiles(plugin, folder)
  const size = (count: number, least = 1): number => Math.max(least, Math.round(count * scale))
  const fewRuns = Math.ceil(runs / 3)
  const sections: Awaited<ReturnType<Suite>>[] = []
  const failed: string[] = []
  for (const name of suites.length > 0 ? suites : Object.keys(SUITES)) {
    const start = performance.now()
    console.error(`${name} ...`)
    mkdirSync(join(folder, name))
    try {
      sections.push(await SUITES[name]!({ plugin, folder: join(folder, name), installed, runs, fewRuns, size }))
    } catch (error) {
      console.error(error)
      failed.push(name)
    }
    remove(join(folder, name))
    console.error(`${name} took ${Math.round((performance.now() - start) / 1000)} s`)
  }

  const stall = longestStall(sections.flatMap(({ rows }) => rows))
  console.log(`\n${table([...sections, ...stall.length > 0 ? [{ title: 'DSH\'s event loop', rows: stall }] : []])}\n\n${LEGEND}`)
  if (scale !== 1) console.log(`- **Sizes are scaled by ${scale}, and the targets are for full size.**`)
  if (failed.length > 0) console.log(`- **Failed, and missing above: ${failed.join(', ')}.**`)
  const command = ['npm run bench', ...process.argv.length > 2 ? ['--', ...process.argv.slice(2)] : []].join(' ')
  const machine = `${availableParallelism()} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, Node ${process.versions.node}`
  console.log(`- \`${command}\` took ${Math.round(process.uptime())} s on ${machine}. The load before it was ${load.toFixed(1)}.`)
  return failed.length === 0
}

const succeeded = await main().catch((error: unknown) => console.error(error))
process.stdout.write('', () => finish(succeeded ? 0 : 1))

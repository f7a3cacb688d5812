import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { median } from './samples.ts'
import type { Bench } from './suite.ts'
import { times } from './workday.ts'

interface Ran { ms: number, peakMb: number, status: number | null, stdout: string, stderr: string }

function spawnNode(args: string[]): Ran {
  const start = performance.now()
  const { status, stdout, stderr, output } = spawnSync(process.execPath, ['--import', import.meta.resolve('./report-memory.mjs'), ...args], {
    encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'pipe', 'pipe'], env: { ...process.env, LC_ALL: 'C' },
  })
  return { ms: performance.now() - start, peakMb: Number(output[3]) / 1e6, status, stdout, stderr }
}

/** Runs Node to its end. Time and memory are less those of a Node that does nothing. */
export function runNode(args: string[], status = 0): Ran {
  const ran = spawnNode(args)
  assert.equal(ran.status, status, `node ${args.join(' ')}:\n${ran.stderr}`)
  const idle = times(3, () => spawnNode(['--eval', '']))
  return { ...ran, ms: ran.ms - median(idle.map(({ ms }) => ms)), peakMb: ran.peakMb - median(idle.map(({ peakMb }) => peakMb)) }
}

export const runCli = ({ plugin }: Bench, args: string[], status = 0): Ran => runNode([join(plugin.dist, 'cli.js'), ...args], status)

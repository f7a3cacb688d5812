import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { packedPlugin } from '../harness/pack.ts'
import { scratch } from '../harness/paths.ts'

export const cliPath = (): string => join(packedPlugin().dist, 'cli.js')

/** Runs the built command line, in English, with a home folder that holds nothing. */
export function cli(args: string[], env: Record<string, string> = {}) {
  const nobody = scratch('user')
  const base = { ...process.env, LC_ALL: 'C', HOME: nobody, USERPROFILE: nobody, APPDATA: nobody, XDG_CONFIG_HOME: '', DSH_HOME: '' }
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath(), ...args], { encoding: 'utf8', env: { ...base, ...env }, maxBuffer: 2 ** 28 })
  return { status, stdout, stderr }
}

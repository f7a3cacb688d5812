import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { moveFile } from '../../dsh-plugin/files.ts'
import { cliPath } from '../cli/run.ts'
import { createDsh } from '../harness/dsh.ts'
import { nameVault, notesOf, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { packedPlugin } from '../harness/pack.ts'
import { root, scratch } from '../harness/paths.ts'
import { isWindows } from '../harness/windows.ts'

/** Steps have names such as `write vault <path>`, `after rename home <path>`, `sql COMMIT` and `dsh fork`. */
export interface Plan {
  /** Strikes once: `skip` steps after the first that matches `from`. */
  fault?: 'kill' | 'announce' | 'exit' | 'stall'
  from?: string
  skip?: number
  /** Fails every step that matches, as the system would. */
  refuse?: { steps: string, code: string }
}

export const FULL_DISK: Plan = { refuse: { steps: '^(write|mkdir) vault', code: 'ENOSPC' } }
export const READ_ONLY: Plan = { refuse: { steps: '^(open|mkdir|rename|rmdir) vault', code: 'EROFS' } }

/** Long enough for a busy machine. No test measures time. */
export const PATIENCE = { timeout: 120_000 }
export const LONG_TEST_MS = 1_800_000

const running = new Set<{ kill(signal: NodeJS.Signals): unknown }>()
afterAll(() => running.forEach(child => child.kill('SIGKILL')))

/** Returns a function that gives a whole number below `limit`. GROVE_FUZZ changes the sequence. */
export function dice(seed: number): (limit: number) => number {
  let state = seed + Number(process.env.GROVE_FUZZ ?? 0)
  return limit => Math.floor((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32 * limit)
}

/** A DSH home and a vault, and the means to make Grove's processes on them fail. */
export function createSite(folder = scratch('faults'), seed = 1) {
  const [home, vault, planFile] = ['home', 'vault', 'plan.json'].map(name => join(folder, name)) as [string, string, string]
  const env = { FAULT_PLAN: planFile, FAULT_VAULT: vault, NODE_OPTIONS: `--require ${JSON.stringify(join(root, 'test/faults/preload.cjs'))}` }
  let plans = 0

  function plan(next: Plan = {}): void {
    rmSync(`${planFile}.hit`, { force: true })
    writeFileSync(`${planFile}.next`, JSON.stringify({ ...next, number: plans++ }))
    moveFile(`${planFile}.next`, planFile)
  }

  /** Starts the built command line. `fileBlocks` limits the size of every file that it writes. */
  function start(args: string[], { script = cliPath(), fileBlocks = 0 } = {}) {
    const command = [process.execPath, script, ...args, '--home', home]
    const [program, ...rest] = fileBlocks ? ['sh', '-c', `ulimit -f ${fileBlocks} && exec "$@"`, 'sh', ...command] : command
    const child = spawn(program!, rest, { env: { ...process.env, ...env, LC_ALL: 'C' } })
    running.add(child)
    let output = ''
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.setEncoding('utf8').on('data', text => (output += text).includes('KILL NOW') && child.kill('SIGKILL'))
    }
    // On Windows a process that kills itself is seen to exit with 1.
    const hasKilledItself = (status: unknown): boolean => isWindows && status === 1 && existsSync(`${planFile}.hit`)
    const ended = once(child, 'close')
      .then(([status, signal]) => ({ status, signal: hasKilledItself(status) ? 'SIGKILL' : signal, output }))
      .finally(() => running.delete(child))
    return { child, ended, output: () => output }
  }

  nameVault(home, vault, { language: 'en' })
  plan()
  return {
    folder, home, vault, env, plan, start,
    logs: logBuilder(home, { seed }),
    /** The step at which the plan's fault struck. */
    hit: () => (existsSync(`${planFile}.hit`) ? readFileSync(`${planFile}.hit`, 'utf8') : undefined),
    sync(next?: Plan) {
      plan(next)
      return start(['sync']).ended
    },
    files: () => readVault(vault),
    note: (sessionId: string) => notesOf(readVault(vault), sessionId).join(),
    leftovers: () => readdirSync(vault, { recursive: true, encoding: 'utf8' }).filter(path => /\.tmp/.test(path)),
    store: (name: string) => join(home, 'grove', name),
    setAside: () => readdirSync(join(home, 'grove')).filter(name => /^state\.db\.damaged-\d+$/.test(name)).map(name => join(home, 'grove', name)),
  }
}

export type Site = ReturnType<typeof createSite>

/** A site whose home is that of a real DSH with Grove installed. It is not started yet. */
export async function createDshSite(...profiles: ('web' | 'headless')[]) {
  const site = createSite()
  const dsh = await createDsh({ folder: site.folder, env: site.env })
  for (const profile of profiles) await dsh.install(packedPlugin().tarball, profile)
  return { site, dsh, project: dsh.workspace('project') }
}

export function query(file: string, sql: string) {
  const db = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(file, { timeout: 60_000 })
  try {
    return db.prepare(sql).all().map(row => ({ ...row }))
  } finally {
    db.close()
  }
}

export const isSound = (file: string): boolean => query(file, 'PRAGMA integrity_check')[0]!.integrity_check === 'ok'

export const RUBBLE = 'rubble! '.repeat(512)

/** Overwrites the first page of one table. The file still opens, and only a query on that table fails. */
export function damage(file: string, table: string): void {
  const { rootpage } = query(file, `SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`)[0]!
  while (query(file, 'PRAGMA wal_checkpoint(TRUNCATE)')[0]!.busy);
  const pageSize = Number(query(file, 'PRAGMA page_size')[0]!.page_size)
  const handle = openSync(file, 'r+')
  writeSync(handle, RUBBLE, (Number(rootpage) - 1) * pageSize)
  closeSync(handle)
  // A commit makes every process that has the file open read its pages again.
  query(file, `PRAGMA application_id = ${Date.now() % 2 ** 30}`)
}

import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { createDriver, type Driver } from './driver.ts'
import { type Model, startModel } from './model.ts'
import { root, scratch, writeFiles } from './paths.ts'
import { until } from './until.ts'

export interface Dsh extends Driver {
  /** Holds `home/` and the workspaces. */
  folder: string
  home: string
  model: Model
  /** Address and process of the web host; each start gives new ones. */
  origin: string
  pid: number
  /** The address for a browser. On 0.2 it carries the launch token. */
  url: string
  /** Everything the web host has printed since it last started. */
  output: string
  /** Makes a project folder with these files, and returns its path for `session`. */
  workspace(name: string, files?: Record<string, string>): string
  /** `dsh plugin add`. A running host sees the plugin only after a restart. */
  install(spec: string, profile?: 'web' | 'headless'): Promise<void>
  /** Runs any `dsh` command to its end and returns its standard output. Throws unless it exits with 0. */
  run(args: string[], cwd?: string): Promise<string>
  headless(task: string, cwd?: string): Promise<string>
  start(): Promise<void>
  stop(): Promise<void>
  kill(): Promise<void>
  restart(): Promise<void>
  /** Stops DSH and the model, and removes the folder unless the caller named it. */
  dispose(): Promise<void>
}

/** DSH runs in a scratch folder, so a relative path is made whole first. A bare name is looked up on the PATH. */
function dshBinary(): string {
  const named = process.env.GROVE_TEST_DSH
  if (!named) return join(root, 'test/dsh-host/node_modules/@deepseek-ai/dsh/lib/bin.js')
  return /[\\/]/.test(named) ? resolve(named) : named
}

// DSH's page opens with a notice that covers it until this is set.
const SETTINGS = 'ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n'

/**
 * A real DSH in a scratch home with a scripted model. It is not started yet, so that plugins and logs can go in first.
 * `binary`, or else GROVE_TEST_DSH, names another DSH: its executable, or a script for Node.
 */
export async function createDsh(options: { folder?: string, env?: Record<string, string>, binary?: string } = {}): Promise<Dsh> {
  const binary = options.binary ?? dshBinary()
  const folder = options.folder ?? scratch('dsh')
  const home = join(folder, 'home')
  if (!existsSync(join(home, 'settings.yaml'))) writeFiles(home, { 'settings.yaml': SETTINGS })
  const model = await startModel()
  const { connect, ...driver } = createDriver(model)
  const env = { ...environment(home, model.url), ...options.env }
  let host: ChildProcess | undefined

  function launch(args: string[], cwd: string, onOutput: (text: string) => void): ChildProcess {
    const [command, ...prefix] = /\.[cm]?[jt]s$/.test(binary) ? [process.execPath, binary] as const : [binary] as const
    const child = spawn(command, [...prefix, ...args], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
    for (const pipe of [child.stdout, child.stderr]) pipe.setEncoding('utf8').on('data', onOutput)
    const reap = (): boolean => child.kill('SIGKILL')
    process.once('exit', reap)
    return child.on('error', error => onOutput(String(error))).once('close', () => process.off('exit', reap))
  }

  const alive = (child?: ChildProcess): child is ChildProcess => child?.exitCode === null && child.signalCode === null

  async function end(signal: NodeJS.Signals): Promise<void> {
    if (alive(host) && host.kill(signal)) await once(host, 'exit')
  }

  const dsh: Dsh = {
    ...driver,
    folder,
    home,
    model,
    origin: '',
    url: '',
    pid: 0,
    output: '',
    workspace(name, files = {}) {
      // An empty .git ends DSH's search for project instructions and skills, which would else reach folders above.
      writeFiles(join(folder, name, '.git'), {})
      writeFiles(join(folder, name), files)
      return join(folder, name)
    },
    async run(args, cwd = folder) {
      let output = ''
      let stdout = ''
      const child = launch(args, cwd, text => output += text)
      child.stdout?.on('data', text => stdout += text)
      const [code] = await once(child, 'close')
      if (code !== 0) throw new Error(`dsh ${args.join(' ')} exited with ${code}:\n${output}`)
      return stdout
    },
    install: async (spec, profile = 'web') => void await dsh.run(['plugin', '--profile', profile, 'add', spec]),
    headless: (task, cwd) => dsh.run(['--profile', 'headless', task], cwd),
    async start() {
      if (alive(host)) throw new Error('DSH is already running')
      dsh.output = ''
      const child = host = launch(['web', '--no-open', '--port', '0'], folder, text => dsh.output += text)
      const address = (): string | undefined => /dsh web: (http:\/\/\S+)\s/.exec(dsh.output)?.[1]
      await until(() => address() ?? !alive(child), { what: 'DSH to start', timeout: 90_000 })
      if (!alive(child)) throw new Error(`DSH did not start:\n${dsh.output}`)
      dsh.url = address()!
      dsh.origin = new URL(dsh.url).origin
      dsh.pid = child.pid!
      await connect(dsh.url)
    },
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
    async restart() {
      await dsh.stop()
      await dsh.start()
    },
    async dispose() {
      await dsh.stop()
      await model.close()
      if (!options.folder) rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
    },
  }
  return dsh
}

/** Nothing of the user's own DSH set-up gets through, and every address that DSH may call is the scripted model's. */
function environment(home: string, modelUrl: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DSH_|DEEPSEEK_|PATH$)/i.test(name))),
    PATH: [dirname(process.execPath), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
    npm_config_update_notifier: 'false',
  }
}

// Runs on whichever Node starts npm, before anything is installed, so it uses Node's own modules only.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { findChromium } from './chromium.mjs'

export const root = join(dirname(fileURLToPath(import.meta.url)), '..')
const windows = process.platform === 'win32'

/** Runs a program in the checkout with its output shown, and says whether it succeeded. */
export const run = (command, args, options) => spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options }).status === 0

const read = path => existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined
const modified = path => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Returns a Node that DSH accepts, and puts it first on PATH. */
export function provideNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  const prefix = join(root, '.cache', 'node')
  const node = major >= 24 || (major === 22 && minor >= 19) ? process.execPath : join(prefix, windows ? 'node.exe' : 'bin/node')
  if (!existsSync(node)) {
    const need = `DSH needs Node 24, or Node 22 from 22.19, and this is Node ${process.versions.node}.`
    if (!run('micromamba', ['--version'], { stdio: 'ignore' })) {
      throw new Error(`${need} Install Node 24 from https://nodejs.org and run this again.`)
    }
    console.log(`${need} Installing Node 24 from conda-forge into .cache/node ...`)
    if (!run('micromamba', ['create', '-q', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24'])) {
      throw new Error('micromamba could not install Node 24. Install it from https://nodejs.org and run this again.')
    }
  }
  process.env.PATH = [dirname(node), join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter)
  return node
}

export function providePackages() {
  // `npm ci` empties node_modules, so a lock file that is newer but asks for nothing new (after a checkout) is no reason for it.
  const lacks = ([path, { version, optional }]) => path && !optional && JSON.parse(read(`${path}/package.json`) ?? '{}').version !== version
  if (modified('package-lock.json') <= modified('node_modules/.package-lock.json')) return
  if (!Object.entries(JSON.parse(read('package-lock.json')).packages).some(lacks)) return
  console.log('Installing packages ...')
  if (!run('npm ci --include=dev --no-audit --no-fund', [], { shell: true })) throw new Error('`npm ci` failed; its output above says why.')
}

/** With pnpm, since npm's resolver does not finish on DSH. */
export function provideDsh(node) {
  const host = 'test/dsh-host'
  const installed = read(`${host}/node_modules/.pnpm/lock.yaml`) === read(`${host}/pnpm-lock.yaml`) && read(`${host}/node_modules/.modules.yaml`)
  if (installed || process.env.GROVE_TEST_DSH) return
  console.log(`Installing DSH into ${host} ...`)
  const args = ['install', '--frozen-lockfile', '--reporter=append-only', '--config.update-notifier=false', '--config.confirm-modules-purge=false']
  if (!run(node, [join(root, 'node_modules/pnpm/bin/pnpm.cjs'), ...args], { cwd: join(root, host) })) {
    throw new Error('pnpm could not install DSH; its output above says why.')
  }
}

export function provideChromium(node) {
  if (findChromium()) return
  console.log('Installing Chromium for the browser tests ...')
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version') && run('apt-get', ['update', '-qq'])) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-noto-cjk', 'fonts-noto-color-emoji'], { env })
  }
  if (!findChromium()) run(node, ['node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium'])
  if (!findChromium()) throw new Error('The browser tests need Chromium, Chrome or Edge. Install one, or set CHROME_PATH to its program.')
}

// Loaded into the process under test. It sees each step at which Grove changes something, and carries out the plan in the
// file that FAULT_PLAN names (see `Plan` in site.ts). In DSH it touches Grove's thread only.
const fs = process.getBuiltinModule('node:fs')
const { isMainThread, parentPort, workerData } = process.getBuiltinModule('node:worker_threads')

const { existsSync, readFileSync, writeFileSync } = fs
const planFile = process.env.FAULT_PLAN
const pause = ms => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)

let text
let plan
let steps

function currentPlan() {
  const latest = readFileSync(planFile, 'utf8')
  if (latest !== text) [text, plan, steps] = [latest, JSON.parse(latest), 0]
  return plan
}

const FAULTS = {
  kill: () => process.kill(process.pid, 'SIGKILL'),
  // The test kills it on hearing this, wherever it has got to by then: also inside SQLite or a system call.
  announce: () => fs.writeSync(1, 'KILL NOW\n'),
  // In a worker this ends only the thread, with no chance to close anything.
  exit: () => process.exit(70),
  stall() {
    while (readFileSync(planFile, 'utf8') === text) pause(10)
  },
}

function step(given) {
  // Plans write paths with forward slashes on every system.
  const name = given.replaceAll('\\', '/')
  const { fault, from = '', skip = 0, refuse } = currentPlan()
  if (refuse && new RegExp(refuse.steps).test(name)) {
    throw Object.assign(new Error(`${refuse.code}: refused, ${name}`), { code: refuse.code, syscall: name.split(' ')[0] })
  }
  if (!fault || (steps === 0 && !new RegExp(from).test(name)) || steps++ !== skip || existsSync(`${planFile}.hit`)) return
  writeFileSync(`${planFile}.hit`, name)
  FAULTS[fault]()
}

function watch(owner, method, describe) {
  const original = owner[method]
  owner[method] = function (...values) {
    const name = describe.apply(this, values)
    if (name) step(name)
    const result = original.apply(this, values)
    if (name) step(`after ${name}`)
    return result
  }
}

if (isMainThread ? /cli\.m?js$/.test(process.argv[1]) : workerData?.home?.grove) {
  process.removeAllListeners('warning')
  const { DatabaseSync, StatementSync } = process.getBuiltinModule('node:sqlite')
  const place = path => (String(path).startsWith(process.env.FAULT_VAULT) ? 'vault' : 'home')
  for (const method of ['mkdir', 'rename', 'rmdir', 'copyFile']) watch(fs, `${method}Sync`, path => `${method} ${place(path)} ${path}`)
  watch(DatabaseSync.prototype, 'exec', sql => !/^PRAGMA (busy|journal)/.test(sql) && `sql ${sql.trim().slice(0, 40)}`)
  watch(StatementSync.prototype, 'run', function () { return `sql ${this.sourceSQL.slice(0, 40)}` })
  if (parentPort) watch(parentPort, 'postMessage', message => message.m && `dsh ${message.m}`)

  fs.writeFileSync = (path, content, options) => {
    step(`open ${place(path)} ${path}`)
    writeFileSync(path, content.slice(0, content.length / 2), { mode: options?.mode })
    step(`write ${place(path)} ${path}`)
    writeFileSync(path, content, options)
  }
  process.getBuiltinModule('node:module').syncBuiltinESMExports()

  // A minute on, every file has gone quiet, so no run has to wait for that.
  const { now } = Date
  if (isMainThread) Date.now = () => now() + 60_000
}

// The way in for every npm script: installs what the task needs, then runs it on a Node that DSH accepts.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { provideChromium, provideDsh, provideNode, providePackages, run } from './setup.mjs'

const CHECKS = {
  'Lint': ['node_modules/eslint/bin/eslint.js', '.'],
  'Type check': ['node_modules/typescript/bin/tsc'],
  'No unused code': ['node_modules/knip/bin/knip.js', '--no-config-hints'],
  'dist/ is current': ['scripts/check-dist.mjs'],
}

const PROGRAMS = {
  'demo': 'test/demo/demo.ts',
  'bench': 'test/bench/bench.ts',
  'fixtures': 'test/fixtures/record.ts',
  'keep-stored': 'test/fixtures/record-stored.ts',
  'check-logs': 'test/fixtures/check.ts',
  'pictures': 'test/demo/pictures.ts',
}

function jest(node, args) {
  const folder = mkdtempSync(join(tmpdir(), 'grove-jest-'))
  const report = join(folder, 'report.json')
  const succeeded = run(node, ['node_modules/jest/bin/jest.js', '--json', `--outputFile=${report}`, ...args])
  const totals = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : {}
  rmSync(folder, { recursive: true })
  const { numPassedTests: passed = 0, numFailedTests = 0, numRuntimeErrorTestSuites = 0, numTodoTests = 0 } = totals
  if (numTodoTests > 0) console.log(`${numTodoTests} cannot run on this system. Each is named above, after "Not tested".`)
  return { passed, failed: Math.max(numFailedTests + numRuntimeErrorTestSuites, succeeded ? 0 : 1) }
}

/** With arguments, only Jest runs. A failed check counts as a failed test, and does not keep the tests from running. */
function test(node, args) {
  const broken = Object.keys(args.length > 0 ? {} : CHECKS).filter(name => {
    console.log(`> ${name}`)
    return !run(node, CHECKS[name])
  })
  const { passed, failed } = jest(node, args)
  for (const name of broken) console.log(`FAIL ${name}`)
  console.log(`${passed} passed, ${failed + broken.length} failed`)
  return failed + broken.length === 0
}

function main(task, ...args) {
  if (!['build', 'test', ...Object.keys(PROGRAMS)].includes(task)) throw new Error(`There is no task "${task}".`)
  const node = provideNode()
  providePackages()
  if (task === 'build') return run(node, ['scripts/build.mjs', ...args])
  provideDsh(node)
  if (['test', 'bench', 'pictures'].includes(task)) provideChromium(node)
  if (task === 'test') return test(node, args)
  // Ctrl+C reaches the program too; waiting for it keeps the shell's prompt from returning while DSH still runs.
  process.on('SIGINT', () => {})
  return run(node, ['--disable-warning=ExperimentalWarning', PROGRAMS[task], ...args])
}

try {
  process.exitCode = main(...process.argv.slice(2)) ? 0 : 1
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
}

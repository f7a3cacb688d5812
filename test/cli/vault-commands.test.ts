import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { copyFixtureHome, fixtureIds } from '../fixtures/fixtures.ts'
import { nameVault, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { root, scratch, writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { cli, cliPath } from './run.ts'

function synced() {
  const [home, vault] = [copyFixtureHome(), scratch('vault')]
  nameVault(home, vault)
  const run = (...args: string[]) => cli([...args, '--home', home], { TZ: 'UTC' })
  return { home, vault, run, first: run('sync') }
}

test('sync writes the expected vault, and then nothing', () => {
  const { vault, run, first } = synced()
  expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining('23 conversations'), stderr: '' })
  const tree = Object.entries(readVault(vault)).filter(([path]) => path.includes('/Speed up the price service ('))
  const files = Object.fromEntries(tree.map(([path, text]) => [path.split('/').at(-1), text]))
  // After a change that is meant, run with GROVE_UPDATE_EXPECTED=1 and read the diff.
  const expected = join(root, 'test/fixtures/expected')
  if (process.env.GROVE_UPDATE_EXPECTED) writeFiles(expected, files)
  expect(files).toEqual(readVault(expected))
  expect(run('sync').stdout).toContain(' 0 files')
})

test('sync reports a log that it cannot read, and writes the rest', () => {
  const [home, vault] = [copyFixtureHome(), scratch('vault')]
  writeFiles(home, { 'sessions/--x--/new/session.v9.jsonl': `${JSON.stringify({ type: 'session', version: 9, id: 'new', createdAt: 1 })}\n` })
  expect(cli(['sync', '--home', home, '--vault', vault])).toMatchObject({ status: 0, stderr: expect.stringMatching(/Skipped .*v9.*format version 9/) })
  expect(Object.keys(readVault(vault)).length).toBeGreaterThan(40)
})

test('sync names the cause when it cannot start', () => {
  const home = copyFixtureHome()
  const nowhere = join(scratch('none'), 'absent')
  expect(cli(['sync', '--home', nowhere])).toMatchObject({ status: 1, stderr: expect.stringContaining('no DSH home') })
  expect(cli(['sync', '--home', home])).toMatchObject({ status: 1, stderr: expect.stringContaining('no vault is set') })
  expect(cli(['sync', '--home', home, '--vault', nowhere])).toMatchObject({ status: 1, stderr: expect.stringContaining('is not there') })
  expect(existsSync(nowhere)).toBe(false)
  writeFiles(home, { 'sessions/.segments/sessions.sqlite': '' })
  expect(cli(['sync', '--home', home, '--vault', scratch('vault')])).toMatchObject({ status: 1, stderr: expect.stringContaining('SQLite') })
})

test('sync --watch follows new turns and takes a restore, while a second sync is refused', async () => {
  const { home, vault, run } = synced()
  const watcher = spawn(process.execPath, [cliPath(), 'sync', '--watch', '--home', home])
  try {
    logBuilder(home).create({ title: 'Watched' }).turn('one')
    const path = await until(() => Object.keys(readVault(vault)).find(name => name.endsWith('Watched.md')))
    expect(run('sync')).toMatchObject({ status: 1, stderr: expect.stringContaining('already keeping') })
    rmSync(join(vault, path))
    await until(() => !readVault(vault)['DSH/Grove.md'].includes('/Watched|'))
    expect(run('restore', 'watched').stdout).toContain('1 deleted')
    await until(() => existsSync(join(vault, path)))
  } finally {
    watcher.kill()
    await once(watcher, 'exit')
  }
})

test('doctor says what is wrong, and its advice mends it', () => {
  const { home, vault, run } = synced()
  expect(run('doctor')).toMatchObject({ status: 0, stdout: expect.stringContaining(`✓ Vault ${vault}`) })

  rmSync(join(vault, 'DSH'), { recursive: true })
  expect(run('doctor')).toMatchObject({ status: 1, stdout: expect.stringMatching(/✗ .*vanished.*dsh-grove restore/) })
  expect(run('sync').status).toBe(1)
  expect(run('restore').status).toBe(0)

  const canvas = Object.keys(readVault(vault)).find(path => path.endsWith('Approvals.canvas'))!
  writeFiles(vault, { [canvas]: '{"nodes": [' })
  writeFiles(home, { 'grove/templates/home.liquid': '{% for %}' })
  nameVault(home, vault, { exclude: { conversations: [fixtureIds().main] } })
  expect(run('doctor').stdout).toMatch(/home\.liquid is broken[^]*remove-excluded[^]*Approvals\.canvas was left as it is/)
  expect(run('remove-excluded').stdout).toContain('9 files moved')
  expect(JSON.stringify(readVault(vault))).not.toContain('price service')
})

test('setup offers the vaults that Obsidian knows, counts the files and saves the choice', () => {
  const [home, vault, user] = [copyFixtureHome(), scratch('vault'), scratch('user')]
  const known = JSON.stringify({ vaults: { a: { path: vault, ts: 1 }, b: { path: join(user, 'deleted'), ts: 2 } } })
  writeFiles(user, Object.fromEntries(['.config', 'Library/Application Support', '.'].map(folder => [`${folder}/obsidian/obsidian.json`, known])))
  writeFiles(home, { 'grove/settings.json': '{ "level": "standard" }' })
  expect(cli(['setup', '--home', home], { HOME: user, APPDATA: user }).stderr).toContain(`Obsidian knows ${vault}\n`)

  const { stdout } = cli(['setup', '--home', home, '--vault', vault, '--days', 'all', '--obsidian-plugin'])
  expect(readdirSync(join(vault, '.obsidian/plugins/dsh-grove'))).toEqual(expect.arrayContaining(['main.js', 'manifest.json', 'styles.css']))
  expect(stdout).toMatch(/The last 30 days: \d+ files/)
  expect(JSON.parse(readFileSync(join(home, 'grove/settings.json'), 'utf8'))).toEqual({ level: 'standard', vault })
  cli(['sync', '--home', home])
  expect(stdout).toContain(`All history: ${Object.keys(readVault(vault)).length} files`)
})

import { appendFileSync, cpSync, utimesSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { once } from 'node:events'
import { openCache } from '../../dsh-plugin/store/cache.ts'
import { nameVault, notesOf, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { packedPlugin } from '../harness/pack.ts'
import { scratch } from '../harness/paths.ts'
import { createWorld } from './world.ts'
import { cli } from '../cli/run.ts'

const backdate = (path: string, minutes: number) => utimesSync(path, new Date(), new Date(Date.now() - minutes * 60_000))

test('the reader thread fills the cache, and goes on past a bad log', async () => {
  const [folder, builder] = [scratch('grove'), logBuilder(scratch('home'))]
  const logs = [1, 2, 3].map(n => builder.create().turn(`question ${n}`))
  appendFileSync(logs[1].path, 'this is no frame')
  await once(new Worker(join(packedPlugin().dist, 'reader.js'), { workerData: { folder, places: logs.map(({ path }) => dirname(path)) }, stderr: true }), 'exit')
  const cache = openCache(folder)
  expect(cache.load().map(({ session }) => session.turns[0].prompts[0]).sort()).toEqual(['question 1', 'question 3'])
  cache.close()
})

test.each(['v0', 'v4'] as const)('a %s history long enough to be read ahead is written whole, with its bad log and its stale copy reported', dialect => {
  const [home, vault] = [scratch('home'), scratch('vault')]
  const builder = logBuilder(home, { dialect })
  const [broken, copied] = [builder.create().turn('broken'), builder.create().turn('before the copy')]
  const copy = join(home, 'sessions', 'elsewhere', copied.id)
  cpSync(dirname(copied.path), copy, { recursive: true })
  copied.turn('after the copy')
  appendFileSync(broken.path, 'this is no frame')
  for (const [n, path] of [broken.path, copied.path, join(copy, basename(copied.path))].entries()) backdate(path, n + 1)
  const logs = Array.from({ length: 120 }, (_, n) => builder.create().turn(`root ${n}.`)).flatMap((root, n) => [root, root.fork().turn(`fork ${n}.`)])
  nameVault(home, vault, { language: 'en', formats: [] })

  const { stdout, stderr } = cli(['sync', '--home', home])
  const files = readVault(vault)
  expect(stdout).toMatch(/^241 conversations/)
  expect(logs.filter(({ id }, n) => !notesOf(files, id)[0]?.includes(`Answer to: ${n % 2 ? 'fork' : 'root'} ${n >> 1}.`))).toEqual([])
  expect(notesOf(files, copied.id)[0]).toContain('after the copy')
  expect(stderr.split('\n').filter(line => line.startsWith('dsh-grove'))).toEqual([expect.stringContaining('corrupt'), expect.stringContaining('second copy')])
})

test('forks of DSH 0.2 that are read after their source do not each write the tree again', async () => {
  const world = await createWorld({ dialect: 'v4', settings: { formats: ['canvas'] } })
  const root = world.logs.create().turn('one').turn('two')
  for (let n = 1; n <= 40; n++) backdate(root.fork(1).turn(`fork ${n}`).path, n)
  // Each fork's note once, and the root's note and the canvas seven times at most.
  expect(await world.sync()).toBeLessThanOrEqual(40 + 2 * 7)
  expect(world.paths()).toHaveLength(42)
})

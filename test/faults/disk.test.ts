import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../harness/until.ts'
import { leftOutOnWindows } from '../harness/windows.ts'
import { expectConverged } from './clean-run.ts'
import { createSite, FULL_DISK, LONG_TEST_MS, PATIENCE, READ_ONLY } from './site.ts'

jest.setTimeout(LONG_TEST_MS)

const hasNoSignals = leftOutOnWindows('a watch ends with status 0 when it is asked to stop', 'SIGTERM')
const fileLimits = leftOutOnWindows('writes that the system cuts short', 'ulimit') ? [] : [8, 100, 400, 900]

async function edited() {
  const site = createSite()
  const log = site.logs.create({ title: 'Disk' }).turn('one').turn('two')
  await site.sync()
  const path = Object.keys(site.files()).find(path => path.endsWith('/Disk.md'))!
  writeFileSync(join(site.vault, path), `${site.files()[path]}\nU1x\n`)
  return { site, log, before: site.files() }
}

test.concurrent.each([['a full disk', FULL_DISK], ['a read-only vault', READ_ONLY]])('%s is named and changes nothing, and a watch catches up when it has passed', async (_, plan) => {
  const { site, log, before } = await edited()
  log.turn('three')
  const other = site.logs.create({ title: 'Other' }).turn('elsewhere')
  expect(await site.sync(plan)).toMatchObject({ status: 1, output: expect.stringContaining(plan.refuse!.code) })

  const watch = site.start(['sync', '--watch'])
  await until(() => watch.output().includes(plan.refuse!.code), PATIENCE)
  expect(site.files()).toEqual(before)
  site.plan()
  await until(() => /U1x[^]*Answer to: three/.test(site.note(log.id)) && site.note(other.id), PATIENCE)
  watch.child.kill('SIGTERM')
  expect(await watch.ended).toMatchObject(hasNoSignals ? { signal: 'SIGTERM' } : { status: 0 })
  await expectConverged(site)
})

// The system itself cuts each write short, also SQLite's. The limits make the opening, the cache, the state or the note fail first.
for (const fileBlocks of fileLimits) test.concurrent(`with no file allowed past ${fileBlocks} blocks, it fails aloud, tears nothing, and loses nothing`, async () => {
  const { site, log, before } = await edited()
  for (let n = 0; n < 12; n++) log.turn({ prompt: `long ${n}`, answer: `${n} is a long answer. `.repeat(1500) })
  const { output } = await site.start(['sync'], { fileBlocks }).ended
  expect(output).toMatch(/dsh-grove: .*(EFBIG|disk)/)
  expect([Object.keys(site.files()), site.setAside(), site.note(log.id)]).toEqual([Object.keys(before), [], expect.stringContaining('U1x')])
  expect(await site.sync()).toMatchObject({ status: 0, output: expect.not.stringContaining('dsh-grove:') })
  expect(site.note(log.id)).toContain('U1x')
  await expectConverged(site)
})

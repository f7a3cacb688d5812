import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { replaceFile } from '../../dsh-plugin/files.ts'
import { routesOf } from '../actions/reading-routes.ts'
import type { Dsh } from '../harness/dsh.ts'
import { groveStatus } from '../harness/grove.ts'
import { until } from '../harness/until.ts'
import { occurrences } from '../vault/world.ts'
import { expectConverged } from './clean-run.ts'
import { createDshSite, damage, FULL_DISK, LONG_TEST_MS, PATIENCE, RUBBLE, type Site } from './site.ts'

// One story, in order, on one real DSH that must never notice.
let site: Site
let dsh: Dsh
let project: string
let main: string
let turns = 0
const grove = routesOf(() => dsh)
const reaches = (state: string) => until(async () => (await groveStatus(dsh)).state === state, { ...PATIENCE, what: `the state ${state}` })
const shows = (text: string) => until(() => site.note(main).includes(text), { ...PATIENCE, what: `the note to show ${text}` })
const tokenNow = (): string => readFileSync(join(dsh.home, `grove/hosts/${dsh.pid}.json`), 'utf8')

/** Returns the answer. */
async function turn(): Promise<string> {
  const number = ++turns
  expect((await dsh.say(main, `Question ${number}.`, `A${number}x`)).reason.kind).toBe('completed')
  return `A${number}x`
}

jest.setTimeout(LONG_TEST_MS)
beforeAll(async () => {
  ({ site, dsh, project } = await createDshSite('web', 'headless'))
  await dsh.start()
  main = await dsh.session(project)
  await turn()
  await shows(await turn())
  await reaches('current')
})
afterEach(() => site.plan())
afterAll(() => dsh.dispose())

test.each(['^write vault', '^after rename vault', '^after sql REPLACE INTO turns'])('a thread that dies at %s is started again, and gets the lease back', async from => {
  site.plan({ fault: 'exit', from })
  const answer = await turn()
  await until(site.hit, PATIENCE)
  await shows(answer)
  await reaches('current')
  expect([site.leftovers(), dsh.output]).toEqual([[], expect.stringContaining('grove: Grove has stopped')])
})

test('a request whose thread dies gets an answer, and its repeat makes no second fork', async () => {
  const request = { requestId: 'once', sessionId: main, turn: 1 }
  site.plan({ fault: 'exit', from: 'sql REPLACE INTO edges' })
  await expect(grove('fork', request)).rejects.toMatchObject({ status: 503, code: 'unavailable' })
  await reaches('current')
  const { sessionId } = await grove('fork', request)
  expect((await dsh.sessions()).map(session => session.sessionId).sort()).toEqual([main, sessionId].sort())
})

test.each(['^write vault', '^after rename vault', '^after sql REPLACE INTO bases'])('a reload of the plugin at %s loses nothing', async from => {
  const before = tokenNow()
  site.plan({ fault: 'stall', from })
  const answer = await turn()
  await until(site.hit, PATIENCE)
  // In one step: DSH's watcher may read the file while it is empty, and then miss the write.
  replaceFile(join(dsh.home, 'profiles/web/cordis.patch.yml'), `- id: grove\n  config: { saved: ${turns} }\n`)
  await until(() => tokenNow() !== before, { ...PATIENCE, what: 'the reload' })
  site.plan()
  await shows(answer)
  await reaches('current')
  expect([site.leftovers(), (await groveStatus(dsh)).problems]).toEqual([[], []])
})

test('a full disk shows in the status, and no problem outlasts it', async () => {
  site.plan(FULL_DISK)
  const other = await dsh.session(project)
  await dsh.say(other, 'While it is full')
  const answer = await turn()
  await grove('note', { sessionId: main, text: 'Noted on a full disk' })
  await until(async () => (await groveStatus(dsh)).problems.some(({ message }) => /While it is full.*ENOSPC/.test(message)), PATIENCE)
  await dsh.rename(other, 'Renamed meanwhile')
  await until(async () => (await groveStatus(dsh)).problems.some(({ subject }) => subject.includes('Renamed meanwhile')), PATIENCE)
  site.plan()
  await Promise.all([shows(answer), shows('Noted on a full disk')])
  await reaches('current')
  expect((await groveStatus(dsh)).problems).toEqual([])
})

test('web, headless and a watch share the vault, and the lease passes from one to the next', async () => {
  const busy = async (task: string): Promise<void> => {
    dsh.model.on(task, `Done: ${task}`)
    const [printed, answer] = await Promise.all([dsh.headless(task, project), turn().then(turn)])
    expect(printed.trim()).toBe(`Done: ${task}`)
    await shows(answer)
    await until(() => Object.values(site.files()).filter(text => /^grove_session/m.test(text) && text.includes(`Done: ${task}`)).length === 1, PATIENCE)
  }
  const watch = site.start(['sync', '--watch'])
  await until(watch.output, PATIENCE)
  await busy('While web writes')

  await dsh.kill()
  site.logs.create({ title: 'Alone' }).turn('only the watch is left')
  await until(() => Object.keys(site.files()).some(path => path.endsWith('/Alone.md')), PATIENCE)
  await dsh.start()
  await reaches('standby')
  await grove('note', { sessionId: main, turn: 1, text: 'Noted on standby' })
  await Promise.all([shows('Noted on standby'), busy('While the watch writes')])

  watch.child.kill('SIGKILL')
  expect((await watch.ended).output).not.toContain('dsh-grove:')
  await shows(await turn())
  await reaches('current')
  expect([(await groveStatus(dsh)).problems, dsh.output.includes('grove:')]).toEqual([[], false])
})

test('a cache that is damaged under DSH is rebuilt', async () => {
  damage(site.store('cache.db'), 'turns')
  await shows(await turn())
  await reaches('current')
  expect([site.setAside(), (await groveStatus(dsh)).problems]).toEqual([[], []])
})

test('a state that is damaged under DSH is set aside with no note lost', async () => {
  damage(site.store('state.db'), 'bases')
  await shows(await turn())
  await reaches('current')
  expect(site.setAside().map(file => readFileSync(file).includes(RUBBLE))).toEqual([true])
  expect((await groveStatus(dsh)).problems).toMatchObject([{ code: 'state' }])
  expect(site.note(main)).toMatch(/Noted on a full disk[^]*Noted on standby/)
})

test('when another process replaces the state, DSH writes no note into the old one', async () => {
  // DSH has no reason to read this table again, and the command line reads it as it starts.
  damage(site.store('state.db'), 'annotations')
  await site.start(['doctor']).ended
  await until(() => site.setAside().length === 2, PATIENCE)
  await until(() => grove('note', { sessionId: main, text: 'Noted after the repair' }), PATIENCE)
  await dsh.restart()
  await shows(await turn())
  expect(site.note(main)).toContain('Noted after the repair')
})

test('after all that, each turn is there once, DSH opens every session, and the vault is a clean run’s', async () => {
  for (let number = 1; number <= turns; number++) expect(occurrences(site.note(main), `A${number}x`)).toBe(1)
  for (const { sessionId } of await dsh.sessions()) expect(await dsh.history(sessionId)).not.toEqual([])
  await dsh.stop()
  await site.sync()
  await expectConverged(site)
})

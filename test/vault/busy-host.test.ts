import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../harness/until.ts'
import { createWorld } from './world.ts'

/** While DSH is busy, one turn is announced and another conversation is not. */
async function whileBusy(then: (sync, stop) => unknown) {
  const world = await createWorld()
  const log = world.logs.create({ title: 'Announced' }).turn('one')
  const sync = world.flow
  const stopping = new AbortController()
  sync.holdBack(true)
  const watching = sync.watch(stopping.signal)
  const stop = () => Promise.all([stopping.abort(), watching])
  try {
    await sync.caughtUp
    const home = world.read('Grove.md')
    world.logs.create({ title: 'Elsewhere' }).turn('two')
    await sync.refresh([log.turn('three').id])
    expect(world.read('/Announced.md')).toContain('Answer to: three')
    await sleep(1200)
    expect([world.read('Grove.md'), world.status().sessions]).toEqual([home, 1])
    await then(sync, stop)
    await until(() => /Announced.*\| 2 \|/.test(world.read('Grove.md')))
  } finally {
    await stop()
  }
  return world
}

test.each([
  ['DSH has time again', sync => sync.holdBack(false)],
  ['somebody asks for a look', sync => sync.look()],
  ['DSH stays busy for long', () => undefined],
])('the overviews and the logs of other processes wait for a busy DSH until %s', async (_, then) => {
  expect((await whileBusy(then)).read('/Elsewhere.md')).toContain('Answer to: two')
})

test('a stop writes what was held back', async () => {
  expect((await whileBusy((_, stop) => stop())).status().state).toBe('current')
})

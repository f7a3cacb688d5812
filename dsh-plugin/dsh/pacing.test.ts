import { performance } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { createPacer } from './pacing.ts'

const measured = (active: number, utilization: number) => jest.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ active, utilization, idle: 0 })
const isHeld = (wait: Promise<void>) => Promise.race([wait.then(() => false), sleep(20).then(() => sleep(20, true))])
afterEach(() => jest.restoreAllMocks())

test.each([['idle', 5000, 0.1], ['busy for a moment', 50, 1]])('news is not held while DSH is %s', async (_, active, utilization) => {
  measured(active, utilization)
  expect(await isHeld(createPacer().wait())).toBe(false)
})

test('news is held while DSH is flat out, until it stops', async () => {
  measured(400, 0.95)
  const pacer = createPacer()
  const wait = pacer.wait()
  expect(await isHeld(wait)).toBe(true)
  pacer.release()
  expect([await isHeld(wait), await isHeld(pacer.wait())]).toEqual([false, false])
})

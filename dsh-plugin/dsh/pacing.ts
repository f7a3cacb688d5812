import { performance } from 'node:perf_hooks'
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'

/** DSH is flat out when its thread has been busy for this share of the time, and for this long. */
const BUSY = { share: 0.8, ms: 200 }
const HOLD_MS = 1000

export interface Pacer {
  /** Resolves straight away, unless DSH has been flat out since the last call. */
  wait(): Promise<void>
  /** Ends every wait, now and later. */
  release(): void
}

/** While DSH needs all that the machine has, its news is passed on once a second, so that Grove's thread seldom competes for a core. */
export function createPacer(): Pacer {
  const released = new AbortController()
  let before = performance.eventLoopUtilization()
  return {
    release: () => released.abort(),
    wait() {
      const { active, utilization } = performance.eventLoopUtilization(before)
      before = performance.eventLoopUtilization()
      return active > BUSY.ms && utilization > BUSY.share ? sleep(HOLD_MS, undefined, { signal: released.signal }).catch(() => undefined) : breathe()
    },
  }
}

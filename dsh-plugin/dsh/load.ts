import { performance } from 'node:perf_hooks'

const WINDOW_MS = 100
/** A thread that waits for a model over the network works for a few percent of the time. */
const BUSY_SHARE = 0.6

/** Whether this thread is flat out. It is measured only after a sign of work, and for as long as it is busy. */
export interface Load {
  isBusy: boolean
  signOfWork(): void
}

export function watchLoad(onChange: (isBusy: boolean) => void): Load {
  let isMeasuring = false

  function measure(): void {
    isMeasuring = true
    const before = performance.eventLoopUtilization()
    setTimeout(() => {
      const isBusy = performance.eventLoopUtilization(before).utilization > BUSY_SHARE
      if (isBusy !== load.isBusy) onChange((load.isBusy = isBusy))
      if (isBusy) measure()
      else isMeasuring = false
    }, WINDOW_MS).unref()
  }

  const load: Load = { isBusy: false, signOfWork: () => void (isMeasuring || measure()) }
  return load
}

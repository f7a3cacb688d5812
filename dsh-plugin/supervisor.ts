import type { Worker } from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'
import { type Dispatch, errorResponse } from './doors/request.ts'
import type { SessionListener } from './dsh/activity.ts'
import { problemOf, systemLanguage } from './problems.ts'
import { startThread } from './thread.ts'
import type { HostCalls, WorkerCalls, WorkerData } from './worker.ts'

/** Unless it is called for sooner, the worker leaves the cores to DSH's boot for this long. */
const START_MS = 1000
const FIRST_RESTART_MS = 500
const LAST_RESTART_MS = 60_000
/** DSH waits five seconds for a plugin to stop. */
const STOP_MS = 4000

export interface Supervisor extends SessionListener {
  dispatch: Dispatch
  /** For callers that have no reason to hurry the worker's start. */
  started: Promise<void>
  stop(this: void): Promise<void>
}

interface Running {
  thread: Worker
  calls: BirpcReturn<WorkerCalls, HostCalls>
}

/** Runs Grove's worker thread, and starts it again, ever more slowly, if it dies. */
export function supervise(workerData: WorkerData, host: HostCalls): Supervisor {
  let delay = FIRST_RESTART_MS
  let failure: unknown
  let current: Running | undefined
  let nextStart = setTimeout(running, START_MS).unref()
  let announceStart: () => void
  const started = new Promise<void>(resolve => (announceStart = resolve))
  let stopping = false
  let requests = 0
  const whyDown = (): string => problemOf(systemLanguage(), 'worker', '', failure).message

  function start(): Running {
    clearTimeout(nextStart)
    announceStart()
    const startedAt = Date.now()
    const thread = startThread('worker.js', 'grove', workerData)
    const calls = createBirpc<WorkerCalls, HostCalls>(host, { post: data => thread.postMessage(data), on: take => thread.on('message', take), timeout: -1 })
    failure = undefined
    thread.on('error', (error: unknown) => (failure = error))
    thread.on('exit', code => {
      failure ??= new Error(`its thread ended with code ${code}`)
      calls.$close(failure as Error)
      if (stopping) return
      if (Date.now() - startedAt > LAST_RESTART_MS) delay = FIRST_RESTART_MS
      if (delay === FIRST_RESTART_MS) host.warn(whyDown())
      nextStart = setTimeout(() => (current = start()), delay).unref()
      delay = Math.min(delay * 2, LAST_RESTART_MS)
    })
    return { thread, calls }
  }

  function running(): Running {
    return current ??= start()
  }

  return {
    started,

    async dispatch(request, signal) {
      if (stopping && !current) return errorResponse(503, 'unavailable', 'Grove has stopped.')
      const { calls } = running()
      const id = ++requests
      const cancel = (): void => void calls.cancel(id).catch(() => undefined)
      signal.addEventListener('abort', cancel)
      try {
        return await calls.route(id, request)
      } catch {
        return errorResponse(503, 'unavailable', whyDown())
      } finally {
        signal.removeEventListener('abort', cancel)
      }
    },

    // A worker that is down finds the change by itself when it is back.
    refresh: id => void (stopping ? current : running())?.calls.refresh(id).catch(() => undefined),
    setBusy: isBusy => void current?.calls.setBusy(isBusy).catch(() => undefined),

    async stop() {
      stopping = true
      clearTimeout(nextStart)
      if (!current) return
      const { thread, calls } = current
      const impatience = setTimeout(() => void thread.terminate(), STOP_MS)
      await calls.stop().catch(() => undefined)
      clearTimeout(impatience)
      await thread.terminate()
    },
  }
}

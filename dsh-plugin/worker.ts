import { setTimeout as sleep } from 'node:timers/promises'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { createDispatch } from './doors/dispatch.ts'
import type { Dispatch, RouteRequest, RouteResponse } from './doors/request.ts'
import type { DshPort } from './dsh/port.ts'
import { openGrove } from './grove.ts'
import type { Home } from './home.ts'
import { loadDecoder } from './logs/frames.ts'
import { noteLogRoot } from './logs/log-root.ts'
import { fileSource, serviceSource } from './logs/sources.ts'
import { onNewProblems } from './problems.ts'
import { createSync, type Sync } from './sync.ts'

// All of Grove's reading, rendering and storing happens in this thread, so that DSH never waits for it.

/** Calls wait this long at most for the first pass, so that only a long history is ever seen half read. */
const CATCH_UP_MS = 1000

export interface WorkerData {
  home: Home
  /** The folder of DSH's logs, if they are files. */
  jsonlRoot?: string
  /** When the plugin started, which is before this thread. */
  startedAt: number
}

export interface WorkerCalls {
  refresh(sessionId: string): Promise<void>
  setBusy(isBusy: boolean): Promise<void>
  route(id: number, request: RouteRequest): Promise<RouteResponse>
  cancel(id: number): void
  /** Writes what is still to be written. */
  stop(): Promise<void>
}

export interface HostCalls extends DshPort {
  warn(message: string): void
}

const { home, jsonlRoot, startedAt } = workerData as WorkerData
const port = parentPort as MessagePort
const stopping = new AbortController()
const requests = new Map<number, AbortController>()

const calls: WorkerCalls = {
  refresh: async id => (await running).sync.refresh([id]),
  setBusy: async isBusy => (await running).sync.holdBack(isBusy),
  async route(id, request) {
    const gone = new AbortController()
    requests.set(id, gone)
    const response = await (await running).dispatch(request, gone.signal)
    requests.delete(id)
    return response
  },
  cancel: id => requests.get(id)?.abort(),
  async stop() {
    const { stopped } = await running
    // Calls that came before this one are still being taken up.
    await new Promise(resume => setImmediate(resume))
    for (const request of requests.values()) request.abort()
    stopping.abort()
    await stopped
  },
}

/** An answer's bytes are handed over, so that DSH's thread does not copy a large one. */
function post(message: { r?: Partial<RouteResponse> }): void {
  port.postMessage(message, message.r?.body ? [message.r.body.buffer] : [])
}

const host = createBirpc<HostCalls, WorkerCalls>(calls, { post, on: take => port.on('message', take), timeout: -1 })

async function run(): Promise<{ sync: Sync; dispatch: Dispatch; stopped: Promise<void> }> {
  const grove = openGrove(home, jsonlRoot === undefined ? serviceSource(host) : fileSource(jsonlRoot, host), { startedAt })
  noteLogRoot(home, jsonlRoot)
  grove.events.on('status', onNewProblems(({ message }) => void host.warn(message)))
  const sync = createSync(grove)
  const dispatch = createDispatch({ grove, sync, dsh: host })
  const stopped = sync.watch(stopping.signal).finally(() => {
    sync.close()
    grove.close()
  })
  await Promise.race([sync.caughtUp, stopped, sleep(CATCH_UP_MS)])
  // The first turn that ends need not wait for it.
  void loadDecoder()
  return { sync, dispatch, stopped }
}

const running = run()

// An error that gets this far ends the thread, and DSH's side starts another.
void running.then(({ stopped }) => stopped)

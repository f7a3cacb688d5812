// A DSH plugin for the bench's scratch homes: it times DSH's own services, and watches the event loop and memory, from inside the process.
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { peakMemory } from './peak-memory.js'

export const inject = ['webServer', 'sessionQuery', 'sessionPersistence']

/** The stall is the longest gap of a 1 ms timer. The timer sees no memory during a stall, and the system's peak none below an earlier one. */
function watch() {
  const before = { rss: process.memoryUsage.rss(), peak: peakMemory() }
  let last = performance.now()
  let stallMs = 0
  let rss = before.rss
  const timer = setInterval(() => {
    stallMs = Math.max(stallMs, performance.now() - last)
    last = performance.now()
    rss = Math.max(rss, process.memoryUsage.rss())
  }, 1)
  return async () => {
    await sleep(5)
    clearInterval(timer)
    const peak = peakMemory()
    return { stallMs, addedMb: ((peak > before.peak ? peak : rss) - before.rss) / 1e6 }
  }
}

export function apply(ctx) {
  let stopWatching
  const actions = {
    async time({ service, method, args }) {
      const stop = watch()
      const start = performance.now()
      const result = await ctx[service][method](...args)
      const value = performance.now() - start
      return { value, ...await stop(), items: (result.events ?? result).filter(item => item.status !== 'rejected').length }
    },
    watch() {
      stopWatching = watch()
      return {}
    },
    stop: () => stopWatching(),
  }
  async function handler(request, response) {
    try {
      const { action, ...input } = await json(request)
      response.end(JSON.stringify(await actions[action](input)))
    } catch (error) {
      response.writeHead(500).end(String(error))
    }
  }
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/bench-probe', handler }))
}

// A DSH plugin for the bench's scratch homes: it times DSH's own services, and the event loop, from inside the process.
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

export const inject = ['webServer', 'sessionQuery', 'sessionPersistence']

/** The stall is the longest gap of a 1 ms timer. */
function watchLoop() {
  let last = performance.now()
  let stallMs = 0
  const timer = setInterval(() => {
    stallMs = Math.max(stallMs, performance.now() - last)
    last = performance.now()
  }, 1)
  return async () => {
    await sleep(5)
    clearInterval(timer)
    return { stallMs }
  }
}

export function apply(ctx) {
  let stopWatching
  const actions = {
    async time({ service, method, args }) {
      const stop = watchLoop()
      const start = performance.now()
      const result = await ctx[service][method](...args)
      return { ms: performance.now() - start, items: (result.events ?? result).length, ...await stop() }
    },
    watch() {
      stopWatching = watchLoop()
      return {}
    },
    stall: () => stopWatching(),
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

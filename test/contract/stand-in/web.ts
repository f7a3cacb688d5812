import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { serve } from './cordis.ts'
import { refuse } from './rules.ts'

/** `none`: only the Host and Origin rule, on /api. `api`: also a login there, as in 0.2.1 and 0.2.2. `all`: both on every route, as in 0.2.3. */
const LOGIN = process.env.STAND_IN_LOGIN ?? 'all'

function holdWhileActive(scope, map, key, value) {
  return scope.effect(() => {
    if (map.has(key)) refuse(`${key} is registered twice`)
    map.set(key, value)
    return () => map.delete(key)
  })
}

/** Provides `webServer` and `connection`. Returns a function that starts listening, and gives the address to print. */
export async function serveWeb(ctx, api: (method: string, args: object) => Promise<unknown>) {
  const token = randomUUID()
  const cookie = `dsh-auth=${randomUUID()}`
  const routes = new Map()
  const fetchRoutes = new Map()

  const isForeign = ({ headers: { host, origin } }) => !/^(127\.0\.0\.1|localhost):\d+$/.test(host) || (origin !== undefined && origin !== `http://${host}`)
  const rejection = request => isForeign(request) ? 403 : LOGIN !== 'none' && request.headers.cookie !== cookie ? 401 : undefined

  async function answerApi(request, response, url): Promise<void> {
    const gone = new AbortController()
    response.on('close', () => response.writableEnded || gone.abort())
    const body = await buffer(request)
    const route = fetchRoutes.get(url.pathname)
    if (route?.methods.includes(request.method)) {
      const answer = await route.fetch(new Request(url, { method: request.method, headers: request.headers, signal: gone.signal, ...body.length > 0 && { body } }))
      return response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text())
    }
    const { method, payload } = JSON.parse(body.toString() || '{}')
    if (url.pathname !== `/api/${method}`) return response.writeHead(404).end()
    const result = await api(method, payload.args).then(value => ({ ok: true, value }), ({ code, message }) => ({ ok: false, error: { code, message } }))
    response.end(JSON.stringify({ type: 'server-response', result }))
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://dsh.invalid')
    if (url.pathname === '/' && url.searchParams.get('token') === token) return response.writeHead(303, { 'set-cookie': `${cookie}; HttpOnly`, location: '/' }).end()
    // A plugin's route wins over DSH's own /api, and before 0.2.3 nothing checks it.
    const route = [...routes.values()].find(({ kind, path }) => url.pathname === path || (kind === 'prefix' && url.pathname.startsWith(`${path}/`)))
    const status = !route ? rejection(request) : LOGIN !== 'all' ? undefined : route.auth === 'anonymous' ? isForeign(request) && 403 : rejection(request)
    if (status) response.writeHead(status).end()
    else if (route) route.handler(request, response)
    else void answerApi(request, response, url)
  })

  await serve(ctx, 'webServer', {
    host: '127.0.0.1',
    protocol: 'http:',
    get port() { return server.address()?.port },
    register(route) {
      if (route.path.endsWith('/')) refuse('a route ends with a slash')
      return holdWhileActive(this.ctx, routes, route.path, route)
    },
  })

  const behindLogin = {
    admit: request => ({ rejection: rejection(request) }),
    get fetch() {
      const scope = this.ctx
      return {
        register(route) {
          if (!/^\/api\/[\w$.-]+$/.test(route.path) || route.requestBody !== 'buffered') refuse('a fetch route is not an exact, buffered one under /api')
          return holdWhileActive(scope, fetchRoutes, route.path, route)
        },
      }
    },
  }
  if (LOGIN === 'api') Object.assign(behindLogin, { requestRejection: rejection })
  await serve(ctx, 'connection', LOGIN === 'none' ? { trustedHosts: [] } : behindLogin)

  return async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${server.address().port}/?token=${token}`
  }
}

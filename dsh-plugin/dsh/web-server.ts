import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import type { HostReport } from '../../shared-format/contract/host.ts'
import { refuseForeign } from '../doors/guard.ts'
import { forFetch, forNode, type HttpHandler, PAGE_PATH, ROUTE_PREFIX } from '../doors/http.ts'
import { causeOf } from '../problems.ts'
import { requireService } from './services.ts'

const BIND_POLL_MS = 50

interface WebServer {
  host: string
  /** Missing until the server listens. */
  port?: number
  /** From 0.2. */
  protocol?: string
  register(route: { kind: 'prefix' | 'exact'; path: string; auth?: 'anonymous'; handler(request: IncomingMessage, response: ServerResponse): void }): () => void
}

interface Connection {
  trustedHosts?: readonly string[]
  /** From 0.2: routes behind DSH's login. */
  fetch?: { register(route: { path: string; methods: string[]; requestBody: 'buffered'; fetch(request: Request): Promise<Response> }): () => unknown }
}

/** Members by which a `connection` service shows that it has a login. */
const LOGIN = ['requestRejection', 'admit', 'authenticatedUrl', 'authentication']

/** The doors that are mounted, and what stands in front of each. */
export const doors: HostReport['doors'] = {}

function originOf({ protocol = 'http', host, port }: WebServer): string {
  const address = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host
  return `${protocol.replace(':', '')}://${address.includes(':') ? `[${address}]` : address}:${port}`
}

/** Runs `mount` whenever DSH has these services. It runs long after `apply`, and a throw from it would still fail the plugin. */
function whenReady(ctx: Context, services: string[], mount: (scope: Context) => void): void {
  ctx.inject(services, scope => {
    try {
      mount(scope)
    } catch (error) {
      console.error(`grove: ${causeOf(error)}`)
    }
  })
}

/** Mounts the token's door, which DSH does not guard. `onOrigin` hears the address once the server listens, and nothing when it has stopped. */
export function mountTokenDoor(ctx: Context, door: HttpHandler, onOrigin: (origin: string | undefined) => void): void {
  whenReady(ctx, ['webServer'], scope => scope.effect(() => {
    const server = requireService<WebServer>(scope, 'webServer')
    // DSH 0.2 listens on one address only, so with `--host` there is no loopback one to call.
    const handler = forNode(request => door({ ...request, ownHost: URL.parse(originOf(server))?.host }))
    // From 0.2.3 a route is behind DSH's login unless it says otherwise, and Obsidian has no login.
    const unregister = server.register({ kind: 'prefix', path: ROUTE_PREFIX, auth: 'anonymous', handler })
    const publish = (): void => {
      if (!server.port) return
      clearInterval(timer)
      doors.token = originOf(server).startsWith('https') ? 'https' : 'http'
      onOrigin(originOf(server))
    }
    const timer = setInterval(publish, BIND_POLL_MS)
    publish()
    return () => {
      clearInterval(timer)
      delete doors.token
      onOrigin(undefined)
      unregister()
    }
  }))
}

/** Mounts the page's door behind whatever guards DSH's own API. Where there is a login that it cannot get behind, it stays unmounted. */
export function mountPageDoor(ctx: Context, door: HttpHandler): void {
  whenReady(ctx, ['webServer', 'connection'], scope => {
    const connection = requireService<Connection>(scope, 'connection')
    const { fetch } = connection
    if (fetch) scope.effect(() => fetch.register({ path: PAGE_PATH, methods: ['GET', 'POST'], requestBody: 'buffered', fetch: forFetch(door) }))
    else if (LOGIN.some(member => member in connection)) return
    else {
      const fenced: HttpHandler = async request => refuseForeign(request.header, connection.trustedHosts) ?? door(request)
      scope.effect(() => requireService<WebServer>(scope, 'webServer').register({ kind: 'exact', path: PAGE_PATH, handler: forNode(fenced) }))
    }
    doors.page = fetch ? 'login' : 'same-origin'
    scope.effect(() => () => delete doors.page)
  })
}

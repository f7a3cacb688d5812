import type { Context } from '@deepseek-ai/cordis'
import type { WebRoute } from './port.ts'
import { requireService } from './services.ts'

const BIND_POLL_MS = 50

interface WebServer {
  host: string
  /** Missing until the server listens. */
  port?: number
  /** From 0.2. */
  protocol?: string
  register(route: { kind: 'prefix'; path: string; auth: 'anonymous'; handler: WebRoute['handle'] }): () => void
}

function originOf({ protocol = 'http', host, port }: WebServer): string {
  const address = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host
  return `${protocol.replace(':', '')}://${address.includes(':') ? `[${address}]` : address}:${port}`
}

/** Mounts the route in a profile that has a web server. DSH does not guard it: `route.handle` must. */
export function serveRoute(ctx: Context, route: WebRoute): void {
  ctx.inject(['webServer'], scope => {
    scope.effect(() => {
      const server = requireService<WebServer>(scope, 'webServer')
      // From 0.2.3 a route is behind DSH's login unless it says otherwise, and Obsidian has no login.
      const unregister = server.register({ kind: 'prefix', path: route.path, auth: 'anonymous', handler: (request, response) => route.handle(request, response) })
      const publish = (): void => {
        if (!server.port) return
        clearInterval(timer)
        route.onOrigin(originOf(server))
      }
      const timer = setInterval(publish, BIND_POLL_MS)
      publish()
      return () => {
        clearInterval(timer)
        route.onOrigin(undefined)
        unregister()
      }
    })
  })
}

import type { Context } from '@deepseek-ai/cordis'
import type { Status } from '../shared-format/status.ts'
import { newToken, publishAddress } from './doors/host-address.ts'
import { answer, ROUTE_PREFIX } from './doors/http.ts'
import { followSessions } from './dsh/activity.ts'
import { jsonlRoot, logServices } from './dsh/logs.ts'
import { serveRoute } from './dsh/web-server.ts'
import { findHome } from './home.ts'
import { causeOf, problemOf, systemLanguage } from './problems.ts'
import { supervise } from './supervisor.ts'

// This half runs on DSH's own thread. It loads no large library, and only passes messages.

export const name = 'grove'

// Standard output carries the answer of a headless run.
const warn = (message: string): void => console.error(`grove: ${message}`)
const warnOf = (error: unknown): void => warn(causeOf(error))

function start(ctx: Context): void {
  const home = findHome()
  const down = (error: unknown): Status => ({ state: 'paused', sessions: 0, problems: [problemOf(systemLanguage(), 'worker', '', error)] })
  const supervisor = supervise({ home, jsonlRoot: jsonlRoot(ctx) }, { ...logServices(ctx), warn }, error => down(error).problems.forEach(({ message }) => warn(message)))
  // A worker that is down finds the change by itself when it is back.
  const caughtUp = followSessions(ctx, id => void supervisor.worker().refresh(id).catch(() => undefined))
  ctx.effect(() => async () => {
    await caughtUp()
    await supervisor.stop()
  })

  const token = newToken()
  const status = (): Promise<Status> => supervisor.worker().status().catch((error: unknown) => down(supervisor.failure() ?? error))
  serveRoute(ctx, {
    path: ROUTE_PREFIX,
    handle: (request, response) => void answer(request, response, token, status).catch(warnOf),
    onOrigin(origin) {
      try {
        publishAddress(home, origin === undefined ? undefined : { origin, token })
      } catch (error) {
        warnOf(error)
      }
    },
  })
}

/** A throw from here, or a missing service in a top-level `inject`, would stop DSH from booting. */
export function apply(ctx: Context): void {
  ctx.inject(['sessions', 'sessionPersistence'], scope => {
    try {
      start(scope)
    } catch (error) {
      warnOf(error)
    }
  })
}

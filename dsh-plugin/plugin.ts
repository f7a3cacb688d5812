import type { Context } from '@deepseek-ai/cordis'
import { openAgentDoors } from './doors/agent.ts'
import { newToken, publishAddress } from './doors/host-address.ts'
import { pageDoor, tokenDoor } from './doors/http.ts'
import { openResearchDoors } from './doors/research.ts'
import { followSessions } from './dsh/activity.ts'
import { keepWaitingContext } from './dsh/delivery.ts'
import { jsonlRoot } from './dsh/logs.ts'
import { createPort } from './dsh/port.ts'
import { mountPageDoor, mountTokenDoor } from './dsh/web-server.ts'
import { findHome } from './home.ts'
import { announcePresence } from './presence.ts'
import { causeOf } from './problems.ts'
import { supervise } from './supervisor.ts'

// This half runs on DSH's own thread. It loads no large library, and only passes messages.

export const name = 'grove'

// Standard output carries the answer of a headless run.
const warn = (message: string): void => console.error(`grove: ${message}`)

/** One feature's failure takes down neither DSH nor another feature. */
function attempt(work: () => void): void {
  try {
    work()
  } catch (error) {
    warn(causeOf(error))
  }
}

function start(ctx: Context): void {
  const home = findHome()
  const { dispatch, started, stop, ...listener } = supervise({ home, jsonlRoot: jsonlRoot(ctx), startedAt: Date.now() }, { ...createPort(ctx), warn })
  let caughtUp: (() => Promise<unknown>) | undefined
  ctx.effect(() => async () => {
    await caughtUp?.()
    await stop()
  })

  const token = newToken()
  attempt(() => announcePresence(home))
  attempt(() => (caughtUp = followSessions(ctx, listener)))
  attempt(() => keepWaitingContext(ctx))
  attempt(() => mountTokenDoor(ctx, tokenDoor(dispatch, token), origin => attempt(() => publishAddress(home, origin === undefined ? undefined : { origin, token }))))
  attempt(() => mountPageDoor(ctx, pageDoor(dispatch)))
  attempt(() => openAgentDoors(ctx, dispatch))
  attempt(() => openResearchDoors(ctx, dispatch, started))
}

/** A throw from here, or a missing service in a top-level `inject`, would stop DSH from booting. */
export function apply(ctx: Context): void {
  ctx.inject(['sessions', 'sessionPersistence'], scope => attempt(() => start(scope)))
}

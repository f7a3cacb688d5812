import { describeBadKeys } from '../../shared-format/bad-keys.ts'
import { ROUTES } from '../../shared-format/contract/index.ts'
import type { Route } from '../../shared-format/contract/route.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { redact, redactedJson } from '../../shared-format/safe-text/redact.ts'
import { routeWords } from '../../shared-format/words/routes.ts'
import { agentHandlers } from '../actions/agent/index.ts'
import { noteHandlers } from '../actions/annotate.ts'
import { branchingHandlers } from '../actions/branching/index.ts'
import { bringBackHandlers } from '../actions/bring-back/index.ts'
import type { Caller, Handlers, Host } from '../actions/host.ts'
import { readingHandlers } from '../actions/reading/index.ts'
import { settingsHandlers } from '../actions/settings.ts'
import { vaultHandlers } from '../actions/vault.ts'
import { causeOf } from '../problems.ts'
import { researchHandlers } from '../research/index.ts'
import { type Dispatch, errorResponse, jsonResponse, type RouteRequest } from './request.ts'

type Handler = (input: unknown, caller: Caller) => unknown

function inputOf(route: Route, { name, input }: RouteRequest, { language }: Caller): unknown {
  if (typeof input !== 'string' && !route.reads) throw new RouteError(405, 'method-not-allowed', routeWords[language].wrongMethod(name))
  let json: unknown = input
  try {
    if (typeof input === 'string') json = JSON.parse(input)
  } catch (error) {
    throw new RouteError(400, 'bad-request', routeWords[language].notJson(causeOf(error)))
  }
  const parsed = route.input.safeParse(json)
  if (!parsed.success) throw new RouteError(400, 'bad-request', describeBadKeys(parsed.error))
  return parsed.data
}

/** The one handler behind every door: it checks a request against the contract, runs its action and redacts the answer. */
export function createDispatch(host: Host): Dispatch {
  const typed: Handlers<typeof ROUTES> = {
    ...settingsHandlers(host), ...vaultHandlers(host), ...noteHandlers(host), ...readingHandlers(host),
    ...branchingHandlers(host), ...bringBackHandlers(host), ...researchHandlers(host), ...agentHandlers(host),
  }
  const handlers = new Map(Object.entries(typed as unknown as Record<string, Handler>))
  const routes = new Map<string, Route>(Object.entries(ROUTES))

  return async (request, signal) => {
    const { name, door, sessionId } = request
    try {
      const caller = { door, sessionId, signal, language: request.language ?? host.grove.configuration().language }
      const [route, handler] = [routes.get(name), handlers.get(name)]
      if (!route || !handler) throw new RouteError(404, 'not-found', routeWords[caller.language].noRoute(name))
      if (!route.doors.includes(door)) throw new RouteError(403, 'forbidden', routeWords[caller.language].wrongDoor(name))
      const output = await handler(inputOf(route, request, caller), caller)
      return jsonResponse(200, route.verbatim ? JSON.stringify(output) : redactedJson(output))
    } catch (error) {
      return error instanceof RouteError ? errorResponse(error.status, error.code, redact(error.message)) : errorResponse(500, 'failed', redact(causeOf(error)))
    }
  }
}

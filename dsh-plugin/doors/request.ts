import type { ErrorBody, Door } from '../../shared-format/contract/route.ts'
import type { Language } from '../../shared-format/model.ts'

/** A call of a route, from any door, on its way to the worker. */
export interface RouteRequest {
  name: string
  door: Door
  /** JSON text from a POST, which the worker parses; or the parameters of a GET. */
  input: string | Record<string, string>
  /** The calling session, for a tool or a command. */
  sessionId?: string
  language?: Language
}

export interface RouteResponse {
  status: number
  /** JSON text. */
  body: string
}

/** It never rejects. */
export type Dispatch = (request: RouteRequest, signal: AbortSignal) => Promise<RouteResponse>

export const errorResponse = (status: number, code: string, message: string): RouteResponse =>
  ({ status, body: JSON.stringify({ error: { code, message } } satisfies ErrorBody) })

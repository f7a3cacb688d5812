import type { ErrorBody, Door } from '../../shared-format/contract/route.ts'
import type { Language } from '../../shared-format/model.ts'
import { valueOf } from '../../shared-format/route-error.ts'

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
  /** JSON in UTF-8, so that DSH's thread need not encode a large answer. */
  body: Uint8Array<ArrayBuffer>
}

/** It never rejects. */
export type Dispatch = (request: RouteRequest, signal: AbortSignal) => Promise<RouteResponse>

export const jsonResponse = (status: number, json: string): RouteResponse => ({ status, body: new TextEncoder().encode(json) })

/** The value in a response, or its error thrown. */
export const outputOf = ({ status, body }: RouteResponse): unknown => valueOf(status, new TextDecoder().decode(body))

export const errorResponse = (status: number, code: string, message: string): RouteResponse =>
  jsonResponse(status, JSON.stringify({ error: { code, message } } satisfies ErrorBody))

import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Status } from '../../shared-format/status.ts'
import { type Refusal, refuseForeign, refuseWithoutToken } from './guard.ts'

export const ROUTE_PREFIX = '/grove/v1'

function send(response: ServerResponse, status: number, json: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' }).end(JSON.stringify(json))
}

const refuse = (response: ServerResponse, { status, code, message }: Refusal): void => send(response, status, { error: { code, message } })

/** The door for programs outside DSH. */
export async function answer(request: IncomingMessage, response: ServerResponse, token: string, status: () => Promise<Status>): Promise<void> {
  const refusal = refuseForeign(request.headers) ?? refuseWithoutToken(request.headers, token)
  if (refusal) return refuse(response, refusal)
  if (request.method === 'GET' && request.url?.split('?')[0] === `${ROUTE_PREFIX}/status`) return send(response, 200, await status())
  refuse(response, { status: 404, code: 'not-found', message: 'There is no such route.' })
}

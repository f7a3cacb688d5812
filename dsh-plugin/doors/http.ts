import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Door } from '../../shared-format/contract/route.ts'
import { type HeaderOf, refuseForeign, refuseWithoutToken } from './guard.ts'
import { type Dispatch, errorResponse, type RouteResponse } from './request.ts'

export const ROUTE_PREFIX = '/grove/v1'
/** One exact path, with the route in its query, because DSH 0.2 puts only exact paths behind its login. */
export const PAGE_PATH = '/api/dsh-grove'

const MAX_BODY_BYTES = 8 * 2 ** 20
const HEADERS = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' }

/** What Node's requests and fetch's have in common. */
export interface HttpRequest {
  method: string
  url: URL
  header: HeaderOf
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>
  signal: AbortSignal
  /** The address that the server listens on, as a `Host` header spells it. It need not be a loopback one. */
  ownHost?: string
}

export type HttpHandler = (request: HttpRequest) => Promise<RouteResponse>

async function answer(dispatch: Dispatch, door: Door, name: string, { method, url, header, body, signal }: HttpRequest): Promise<RouteResponse> {
  const wanted = header('accept-language')
  const language = wanted?.startsWith('zh') ? 'zh' : wanted?.startsWith('en') ? 'en' : undefined
  if (method === 'GET') return dispatch({ name, door, language, input: Object.fromEntries(url.searchParams) }, signal)
  if (method !== 'POST') return errorResponse(405, 'method-not-allowed', 'Grove takes GET and POST.')

  const tooLarge = errorResponse(413, 'too-large', 'The request is larger than the limit of 8 MiB.')
  if (Number(header('content-length')) > MAX_BODY_BYTES) return tooLarge
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body) {
    if ((size += chunk.length) > MAX_BODY_BYTES) return tooLarge
    chunks.push(chunk)
  }
  return dispatch({ name, door, language, input: new TextDecoder().decode(Buffer.concat(chunks)) || '{}' }, signal)
}

/** The door for programs outside DSH. */
export const tokenDoor = (dispatch: Dispatch, token: string): HttpHandler => async request =>
  refuseForeign(request.header, request.ownHost ? [request.ownHost] : []) ?? refuseWithoutToken(request.header, token)
  ?? answer(dispatch, 'token', request.url.pathname.slice(ROUTE_PREFIX.length + 1), request)

/** The door for DSH's own page. Whoever mounts it puts DSH's checks in front. */
export const pageDoor = (dispatch: Dispatch): HttpHandler => async request => {
  // A form on another site can send anything but this type.
  if (request.method === 'POST' && !request.header('content-type')?.startsWith('application/json')) {
    return errorResponse(415, 'unsupported-media-type', 'Send "Content-Type: application/json".')
  }
  return answer(dispatch, 'page', request.url.searchParams.get('route') ?? '', request)
}

export const forNode = (handle: HttpHandler) => (request: IncomingMessage, response: ServerResponse): void => {
  const gone = new AbortController()
  response.on('close', () => response.writableEnded || gone.abort())
  const url = URL.parse(request.url ?? '', 'http://localhost') ?? new URL('http://localhost')
  const body = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>
  handle({ method: request.method ?? '', url, header: name => request.headers[name]?.toString(), body, signal: gone.signal }).then(
    ({ status, body }) => {
      // What is left of a refused body is dropped, so that the sender gets to read the answer.
      request.resume()
      response.writeHead(status, HEADERS).end(body)
    },
    () => response.destroy(),
  )
}

export const forFetch = (handle: HttpHandler) => async (request: Request): Promise<Response> => {
  const { method, url, headers, signal } = request
  const body = (request.body ?? []) as HttpRequest['body']
  const answered = await handle({ method, url: new URL(url), header: name => headers.get(name) ?? undefined, body, signal })
  return new Response(answered.body, { status: answered.status, headers: HEADERS })
}

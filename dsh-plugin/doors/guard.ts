import { createHash, timingSafeEqual } from 'node:crypto'
import { errorResponse, type RouteResponse } from './request.ts'

/** A request's header by its lower-case name. */
export type HeaderOf = (name: string) => string | undefined

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i

const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

/** DSH's own rule against web pages, which it does not apply to a plugin's routes. The `Host` test stops DNS rebinding. */
export function refuseForeign(header: HeaderOf, trustedHosts: readonly string[] = []): RouteResponse | undefined {
  const [host, origin] = [header('host')?.toLowerCase() ?? '', header('origin')]
  const isTrusted = LOOPBACK.test(host) || trustedHosts.some(trusted => [host, host.replace(/:\d+$/, '')].includes(trusted.toLowerCase()))
  if (isTrusted && header('sec-fetch-site') !== 'cross-site' && (origin === undefined || URL.parse(origin)?.host === host)) return undefined
  return errorResponse(403, 'forbidden', 'Grove answers only at a loopback address or DSH’s own, and no page of another origin.')
}

export function refuseWithoutToken(header: HeaderOf, token: string): RouteResponse | undefined {
  if (timingSafeEqual(digest(header('authorization')?.replace(/^bearer +/i, 'Bearer ') ?? ''), digest(`Bearer ${token}`))) return undefined
  return errorResponse(401, 'unauthorized', 'Send "Authorization: Bearer <token>", with the token from grove/hosts/ in the DSH home.')
}

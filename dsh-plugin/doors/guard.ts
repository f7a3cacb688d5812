import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'

export interface Refusal {
  status: number
  code: string
  message: string
}

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i

const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

/** DSH's own rule against web pages, which it does not apply to a plugin's routes. The `Host` test stops DNS rebinding. */
export function refuseForeign({ host = '', origin, 'sec-fetch-site': site }: IncomingHttpHeaders): Refusal | undefined {
  const isLocal = LOOPBACK.test(host) && site !== 'cross-site' && (origin === undefined || URL.parse(origin)?.host === host.toLowerCase())
  return isLocal ? undefined : { status: 403, code: 'forbidden', message: 'Grove answers only programs on this machine, at a loopback address.' }
}

export function refuseWithoutToken({ authorization = '' }: IncomingHttpHeaders, token: string): Refusal | undefined {
  if (timingSafeEqual(digest(authorization.replace(/^bearer +/i, 'Bearer ')), digest(`Bearer ${token}`))) return undefined
  return { status: 401, code: 'unauthorized', message: 'Send "Authorization: Bearer <token>", with the token from grove/hosts/ in the DSH home.' }
}

import { request } from 'node:http'
import type { Language } from '../../shared-format/model.ts'
import { RouteError, valueOf } from '../../shared-format/route-error.ts'
import { obsidianWords } from '../../shared-format/words/obsidian.ts'
import type { Address } from './addresses.ts'

/** Calls one route. It takes Node's `http`, because `requestUrl` cannot be cancelled and may go through a proxy. */
export async function post({ origin, token }: Address, language: Language, name: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
  const words = obsidianWords[language].offline
  const refused = new RouteError(401, 'unauthorized', words.token)
  // A header cannot hold anything else.
  if (!/^[!-~]+$/.test(token)) throw refused
  signal?.throwIfAborted()

  const [status, body] = await new Promise<[number, string]>((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}`, 'accept-language': language, 'content-type': 'application/json' }
    const fail = ({ code }: Error & { code?: string }): void =>
      reject(code === 'ECONNREFUSED' ? new RouteError(0, 'unreachable', words.silent(origin)) : new RouteError(0, 'connection-lost', words.lost))
    // Without an agent no socket is reused, so a refusal proves that nothing was sent.
    const outgoing = request(`${origin}/grove/v1/${name}`, { method: 'POST', headers, agent: false }, response => {
      let text = ''
      response.setEncoding('utf8')
      response.on('data', (chunk: string) => (text += chunk)).on('error', fail).on('end', () => resolve([response.statusCode ?? 0, text]))
    })
    const abort = (): void => void outgoing.destroy()
    signal?.addEventListener('abort', abort)
    outgoing.on('error', fail).on('close', () => signal?.removeEventListener('abort', abort))
    outgoing.end(JSON.stringify(input))
  }).finally(() => signal?.throwIfAborted())
  if (status === 401) throw refused
  return valueOf(status, body)
}

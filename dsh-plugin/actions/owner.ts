import { randomUUID } from 'node:crypto'
import type { Call } from '../../shared-format/contract/index.ts'
import type { peerRoutes } from '../../shared-format/contract/branching.ts'
import { RouteError, valueOf } from '../../shared-format/route-error.ts'
import { branchingWords } from '../../shared-format/words/branching.ts'
import { type HostAddress, runningHosts } from '../doors/host-address.ts'
import { ROUTE_PREFIX } from '../doors/http.ts'
import type { DshPort } from '../dsh/port.ts'
import { codeOf } from '../files.ts'
import { causeOf } from '../problems.ts'
import type { Caller, Handlers, Host } from './host.ts'

/** DSH can be deaf for seconds while it forks a long session. */
const PATIENCE_MS = 15_000

const callPeer = ({ origin, token }: HostAddress): Call => async (name, input, signal) => {
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(input), redirect: 'error', signal } as const
  const response = await fetch(`${origin}${ROUTE_PREFIX}/${name}`, request)
  return valueOf(response.status, await response.text()) as never
}

/** The call goes through `state.db`, and only its ticket over HTTP: a sandboxed agent can read the token, and cannot write there. */
function portOf({ grove: { state: { db } } }: Host, peer: HostAddress): DshPort {
  const relay = (method: string) => async (...parameters: unknown[]): Promise<unknown> => {
    const ticket = randomUUID()
    // JSON would turn a missing argument into null.
    db.run('INSERT INTO relays VALUES (?, ?)', ticket, JSON.stringify({ method, parameters: parameters.map(value => ({ value })) }))
    try {
      return (await callPeer(peer)('peer/relay', { ticket })).value
    } catch (error) {
      // It may have been carried out, so it must not pass for a refusal.
      throw new Error(causeOf(error), { cause: error })
    } finally {
      db.run('DELETE FROM relays WHERE ticket = ?', ticket)
    }
  }
  return new Proxy({} as DshPort, { get: (_, method: string) => (method === 'then' ? undefined : relay(method)) })
}

/**
 * The port of the DSH that has the session loaded, or this one's if none has. Two processes that append to one log corrupt it,
 * so every call that changes a session goes through here.
 */
export async function ownerOf(host: Host, { language }: Caller, sessionId: string): Promise<DshPort> {
  const peers = runningHosts(host.grove.home).filter(({ pid }) => pid !== process.pid)
  if (peers.length === 0 || (await host.dsh.isLoaded(sessionId))) return host.dsh
  const holding = await Promise.all(peers.map(async peer => {
    try {
      return (await callPeer(peer)('peer/loaded', { sessionId }, AbortSignal.timeout(PATIENCE_MS))).loaded
    } catch (error) {
      // The address was left by a DSH that was killed, and its pid or port has gone to another program.
      if (codeOf((error as Error).cause) === 'ECONNREFUSED' || (error instanceof RouteError && [401, 404].includes(error.status))) return false
      throw new RouteError(503, 'peer-silent', branchingWords[language].peerSilent(peer.pid, causeOf(error)))
    }
  }))
  const owner = peers[holding.indexOf(true)]
  return owner ? portOf(host, owner) : host.dsh
}

export const peerHandlers = ({ grove, dsh }: Host): Handlers<typeof peerRoutes> => ({
  'peer/loaded': async ({ sessionId }) => ({ loaded: await dsh.isLoaded(sessionId) }),

  async 'peer/relay'({ ticket }, { language }) {
    const row = grove.state.db.get<{ call: string }>('DELETE FROM relays WHERE ticket = ? RETURNING call', ticket)
    if (!row) throw new RouteError(404, 'not-found', branchingWords[language].noTicket)
    const { method, parameters } = JSON.parse(row.call) as { method: keyof DshPort; parameters: { value: unknown }[] }
    return { value: await (dsh[method] as (...values: unknown[]) => Promise<unknown>)(...parameters.map(({ value }) => value)) }
  },
})

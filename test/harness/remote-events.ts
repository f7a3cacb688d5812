import { randomUUID } from 'node:crypto'
import { until } from './until.ts'

interface Item { type: string, clientId?: string, event?: string, eventId?: string, agentId?: string, request?: Ask }

export interface Ask { questions?: { id: string }[] }

/**
 * Answers the next `event` that DSH 0.2 puts to its page for the session. DSH gives a page that has just connected whatever is still
 * waiting, so the stream is open only for this one answer.
 */
export async function answerRemoteEvent(
  host: { origin: string, login: Record<string, string>, rpc(this: void, method: string, payload: object): Promise<unknown> },
  sessionId: string, event: string, toValue: (request: Ask) => unknown,
): Promise<void> {
  const items: Item[] = []
  let failure: string | undefined
  // Node's WebSocket takes headers, which a browser's does not.
  const socket = new WebSocket(`${host.origin.replace('http', 'ws')}/api/remote.mux`, { headers: host.login } as never)
  socket.addEventListener('open', () => socket.send(JSON.stringify({ type: 'open', streamId: randomUUID(), endpoint: '$events', payload: { args: {} } })))
  socket.addEventListener('error', () => failure ??= 'the connection failed')
  socket.addEventListener('message', ({ data }) => {
    const frame = JSON.parse(String(data)) as { type: string, value: Item }
    if (frame.type === 'item') items.push(frame.value)
    else failure ??= String(data)
  })
  try {
    const asked = await until(
      () => failure ?? items.find(item => item.type === 'waterfall' && item.event === event && item.agentId === sessionId),
      { what: `${event} in ${sessionId}` },
    )
    if (typeof asked === 'string') throw new Error(`DSH's event stream ended: ${asked}`)
    const outcome = { kind: 'result', value: toValue(asked.request ?? {}) }
    await host.rpc('$events/result', { args: { clientId: items[0]?.clientId, eventId: asked.eventId, outcome } })
  } finally {
    socket.close()
  }
}

import { checkLog, messagesIn, refuse } from './rules.ts'
import { inheritedCount } from './storage.ts'

const BATCH_MS = 200

export const deriveMessages = events => events.filter(({ surfaceOp }) => surfaceOp).flatMap(messagesIn).filter(({ content }) => content.length > 0)

/** A loaded session, with no `events` member. It is announced at once, and writes its log in late batches through `handle`. */
export function openSession(ctx, handle, stored, sessions) {
  const events = [...stored]
  let written = events.length
  let writable = false

  function flush(): void {
    if (written < events.length) handle.append(events.slice(written))
    written = events.length
  }

  const session = {
    id: handle.header.id,
    header: handle.header,
    inheritedEventCount: inheritedCount(events),
    snapshotEvents: () => [...events],
    deriveMessages: () => deriveMessages(events),
    toolHistory: () => [],
    requestHeader: () => events.findLast(({ type }) => type === 'request/header')?.data.header,
    append(type, data, envelope = {}) {
      if (!writable) refuse(`${type} was appended during session/created, or after the session closed`)
      const event = JSON.parse(JSON.stringify({ type, seq: events.length, time: Date.now(), data, ...envelope }))
      checkLog([...events, event])
      events.push(event)
      setTimeout(flush, BATCH_MS)
      ctx.emit('session/event', session, event)
      return event
    },
  }

  async function close(): Promise<void> {
    flush()
    writable = false
    await handle.close()
  }

  sessions.set(session.id, { session, flush, close })
  ctx.emit('session/created', session)
  writable = true
  return session
}

import type { Context } from '@deepseek-ai/cordis'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import { findService } from './services.ts'

const NOTABLE = new Set(['turn/end', 'user/message', 'session/title', 'approval/asked', 'approval/decided', 'compaction/end'])

// This runs for every streamed token.
function isNotable({ type, data }: SessionEvent): boolean {
  return NOTABLE.has(type) || (type === 'tool/call' && data.name === 'ask_user_question')
}

/** DSH writes its logs in batches, up to 200 ms late. */
export async function flushSession(ctx: Context, id: string): Promise<void> {
  try {
    const sessions = findService<{ get(id: string): Session | undefined; flush(session: Session): Promise<unknown> }>(ctx, 'sessions')
    const session = sessions?.get(id)
    if (session) await sessions?.flush(session)
  } catch {
    // It has left memory, and was written on its way out.
  }
}

/**
 * Calls `onChange` when a session's stored log has gained something worth showing at once. The rest is found by polling.
 * Returns a function that resolves when all that has happened so far has been passed on.
 */
export function followSessions(ctx: Context, onChange: (sessionId: string) => void): () => Promise<unknown> {
  const waiting = new Set<Session>()
  const flushing = new Set<Promise<void>>()

  async function flush(session: Session): Promise<void> {
    // DSH refuses some calls while it is announcing an event, and often announces several in a row.
    await new Promise(resume => setImmediate(resume))
    waiting.delete(session)
    await flushSession(ctx, session.id)
    onChange(session.id)
  }

  function notice(session: Session): void {
    if (waiting.has(session)) return
    waiting.add(session)
    const done: Promise<void> = flush(session).finally(() => flushing.delete(done))
    flushing.add(done)
  }

  ctx.on('session/event', (session, event) => void (isNotable(event) && notice(session)), { global: true })
  ctx.on('session/created', session => {
    // Flushing a blank session would store one that DSH means to forget.
    const { seedLength, isSeeded } = session.header as { seedLength?: number; isSeeded?: boolean }
    if (seedLength || isSeeded) notice(session)
  }, { global: true })
  return () => Promise.allSettled(flushing)
}

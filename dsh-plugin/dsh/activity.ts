import type { Context } from '@deepseek-ai/cordis'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import { watchLoad } from './load.ts'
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

export interface SessionListener {
  /** The session's stored log has gained something worth showing at once. The rest is found by polling. */
  refresh(sessionId: string): void
  /** DSH's thread is flat out with a session, or no longer. */
  setBusy(isBusy: boolean): void
}

/** Returns a function that resolves when all that has happened so far has been passed on. */
export function followSessions(ctx: Context, listener: SessionListener): () => Promise<unknown> {
  const waiting = new Set<Session>()
  /** Those whose only news is a prompt, which is not worth a busy DSH's time. */
  const prompted = new Set<Session>()
  const flushing = new Set<Promise<void>>()

  async function flush(session: Session): Promise<void> {
    // DSH refuses some calls while it is announcing an event, and often announces several in a row.
    await new Promise(resume => setImmediate(resume))
    waiting.delete(session)
    await flushSession(ctx, session.id)
    listener.refresh(session.id)
  }

  function notice(session: Session): void {
    prompted.delete(session)
    if (waiting.has(session)) return
    waiting.add(session)
    const done: Promise<void> = flush(session).finally(() => flushing.delete(done))
    flushing.add(done)
  }

  const load = watchLoad(isBusy => {
    listener.setBusy(isBusy)
    prompted.forEach(notice)
  })

  ctx.on('session/event', (session, event) => {
    load.signOfWork()
    if (load.isBusy && event.type === 'user/message') prompted.add(session)
    else if (isNotable(event)) notice(session)
  }, { global: true })
  ctx.on('session/created', session => {
    // Flushing a blank session would store one that DSH means to forget.
    const { seedLength, isSeeded } = session.header as { seedLength?: number; isSeeded?: boolean }
    if (seedLength || isSeeded) notice(session)
  }, { global: true })
  return () => {
    prompted.forEach(notice)
    return Promise.allSettled(flushing)
  }
}

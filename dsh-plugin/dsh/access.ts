import type { Context } from '@deepseek-ai/cordis'
import { cutAt, withEvents } from './events.ts'
import { findService } from './services.ts'

const CONFINED: unknown[] = ['read-only', 'workspace-write']

/** Whether the session is outside DSH's sandbox now; with `turn`, also whether a fork there would be. What is not known to be confined is not. */
export function hasFullAccess(ctx: Context, sessionId: string, turn?: number): Promise<boolean> {
  const fallback = findService<{ defaultMode: string }>(ctx, 'sandboxPolicy')?.defaultMode
  return withEvents(ctx, sessionId, ({ events }) => {
    const changes = events.filter(({ type }) => type === 'sandbox/mode')
    const modeAt = (seq: number): unknown => (changes.findLast(change => change.seq <= seq)?.data as { mode: string } | undefined)?.mode ?? fallback
    const cut = (turn === undefined ? undefined : cutAt(events, turn)) ?? Infinity
    // DSH 0.1 also copies what lies between that turn and the next.
    const next = events.find(({ type, seq }) => seq > cut && type === 'turn/start')?.seq ?? Infinity
    return fallback === undefined || ![cut, next, Infinity].every(seq => CONFINED.includes(modeAt(seq)))
  })
}

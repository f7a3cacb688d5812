import type { Context } from '@deepseek-ai/cordis'
import { findService, requireService } from './services.ts'

export interface LoggedEvent {
  type: string
  seq: number
  time?: number
  data: unknown
  /** On the events that the model sees. This is the shape that a replacement has on 0.1. */
  surfaceOp?: 'append' | { start: number; end: number }
}

export interface SessionLog {
  header: { version: number; id: string; cwd?: string; origin?: string; agentPreset?: string }
  events: readonly LoggedEvent[]
  /** From 0.2. */
  inheritedEventCount?: number
}

interface Query02 {
  observeSession?(id: string, options: { projectionMode: 'none' }): Promise<SessionLog & Disposable>
}

interface Persistence01 {
  inspect(id: string): Promise<{ meta: SessionLog['header']; events: SessionLog['events'] }>
}

/** Lends a session's events, numbered as DSH numbers them now. A session that is not loaded stays so. */
export async function withEvents<Result>(ctx: Context, id: string, use: (log: SessionLog) => Result): Promise<Result> {
  const observed = await findService<Query02>(ctx, 'sessionQuery')?.observeSession?.(id, { projectionMode: 'none' })
  if (!observed) {
    const { meta, events } = await requireService<Persistence01>(ctx, 'sessionPersistence').inspect(id)
    return use({ header: meta, events })
  }
  try {
    return use(observed)
  } finally {
    observed[Symbol.dispose]()
  }
}

/** The events that the model still sees. DSH 0.1's own `readSurface` lists every session and copies every token first. */
export function surface01({ events }: SessionLog): LoggedEvent[] {
  const surface: LoggedEvent[] = []
  const placeOf = (wanted: number): number => surface.findIndex(({ seq }) => seq === wanted)
  for (const event of events) {
    const { surfaceOp } = event
    if (surfaceOp === 'append') surface.push(event)
    else if (surfaceOp) {
      const from = placeOf(surfaceOp.start)
      surface.splice(from, placeOf(surfaceOp.end) - from + 1, event)
    }
  }
  return surface
}

/** The seq of the last event that a fork at `turn` keeps. Before the first turn, that is the last of the session's set-up, or -1. */
export function cutAt(events: SessionLog['events'], turn: number): number | undefined {
  if (turn > 0) return events.find(({ type, data }) => type === 'turn/end' && (data as { turn: number }).turn === turn)?.seq
  const first = events.find(({ type }) => ['agent/inbox/spliced', 'turn/start', 'user/message'].includes(type))?.seq ?? events.length
  // A command such as `/plan` may be what sent the first prompt. Its start without its end would show as running for ever.
  const command = events.findLast(({ type, seq }) => seq < first && type.startsWith('command/'))
  return (command?.type === 'command/run' ? command.seq : first) - 1
}

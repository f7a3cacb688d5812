import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { requireService } from './services.ts'

export interface EventPort {
  /** One event of a session, live or cold, if it has that many. */
  readEvent(sessionId: string, seq: number): Promise<unknown>
}

interface Persistence01 {
  /** It keeps the last few logs in memory, unlike `readFrom`. */
  inspect(id: string): Promise<{ events: readonly SessionEvent[] }>
}

interface Persistence02 {
  open(id: string, access: 'read'): Promise<{ read(offset: number, length: number): Promise<{ events: readonly SessionEvent[] }>; close(): Promise<void> }>
}

export const eventPort = (ctx: Context): EventPort => ({
  async readEvent(id, seq) {
    const service = requireService<Persistence01 | Persistence02>(ctx, 'sessionPersistence')
    if ('inspect' in service) return (await service.inspect(id)).events[seq]
    const handle = await service.open(id, 'read')
    try {
      return (await handle.read(seq, 1)).events[0]
    } finally {
      await handle.close()
    }
  },
})

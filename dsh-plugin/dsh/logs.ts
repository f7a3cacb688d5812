import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent, SessionHeader } from '@deepseek-ai/dsh-session'
import { hasDatabase } from '../logs/log-root.ts'
import type { LogServices } from '../logs/sources.ts'
import { UNREAD_TYPES } from '../logs/unread.ts'
import { requireService } from './services.ts'

interface Snapshot {
  header: SessionHeader
  revision: string
}

interface Persistence01 {
  listSnapshots(): Promise<Snapshot[]>
  readFrom(id: string, fromSeq: number): Promise<{ meta: SessionHeader; events: SessionEvent[] }>
}

interface Persistence02 {
  list(): Promise<Snapshot[]>
  open(id: string, access: 'read'): Promise<{
    header: SessionHeader
    inheritedEventCount: number
    read(offset: number): Promise<{ events: readonly SessionEvent[] }>
    close(): Promise<void>
  }>
}

/** The folder of DSH's JSONL logs. Nothing with another backend: any files that it left there are stale. */
export function jsonlRoot(ctx: Context): string | undefined {
  // Both members are private. Without them the services are used, which is slower and just as right.
  const { root, compression } = requireService<{ root?: unknown; compression?: unknown }>(ctx, 'sessionPersistence')
  return typeof root === 'string' && compression !== undefined && !hasDatabase(root) ? resolve(root) : undefined
}

export function logServices(ctx: Context): LogServices {
  const persistence = (): Persistence01 | Persistence02 => requireService(ctx, 'sessionPersistence')
  const worthSending = (events: readonly SessionEvent[]): SessionEvent[] => events.filter(({ type }) => !UNREAD_TYPES.includes(type))

  return {
    async listLogs() {
      const service = persistence()
      const snapshots = await ('listSnapshots' in service ? service.listSnapshots() : service.list())
      return snapshots.map(({ header, revision }) => ({ header, revision: String(revision) }))
    },

    async readLog(id, fromSeq) {
      const service = persistence()
      if ('readFrom' in service) {
        const { meta, events } = await service.readFrom(id, fromSeq)
        return { header: meta, events: worthSending(events), nextSeq: fromSeq + events.length }
      }
      const handle = await service.open(id, 'read')
      try {
        const { events } = await handle.read(fromSeq)
        return { header: handle.header, inheritedEvents: handle.inheritedEventCount, events: worthSending(events), nextSeq: fromSeq + events.length }
      } finally {
        await handle.close()
      }
    },
  }
}

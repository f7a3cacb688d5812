import type { Context } from '@deepseek-ai/cordis'
import { moveLogs } from '../store/move-logs.ts'
import { failureOf, type Outcome, unavailable } from './controller.ts'
import { withEvents } from './events.ts'
import { jsonlRoot } from './logs.ts'
import { findService, requireService } from './services.ts'

interface State01 {
  archivedSessionIds: readonly string[]
}

interface Registry {
  /** 0.1 ignores the options, and stops nothing. */
  archiveSession(id: string, options: { stopActivity: true }): Promise<void>
  /** From 0.2. */
  unarchiveSession?(id: string): Promise<void>
  /** Private members of 0.1, which has no other way back. */
  state: State01
  enqueueOperation?(operation: () => Promise<void>): Promise<void>
  setState(state: State01): Promise<void>
}

interface Persistence02 {
  open?(id: string, access: 'write'): Promise<{ close(): Promise<void> }>
}

export interface ArchivePort {
  /** `logRoot` is missing unless logs are files. With `leases`, DSH keeps a second writer out of a log. */
  storage(): Promise<{ logRoot?: string; leases: boolean; archiveStopsWork: boolean }>
  /** Archiving the session may remove a git worktree that it made. */
  madeWorktree(sessionId: string): Promise<boolean>
  setArchived(sessionId: string, archived: boolean): Promise<Outcome<object>>
  /** Moves a session's files under DSH's write lease. False if there is no lease to be had: on 0.1, or while the session is loaded. */
  moveUnderLease(sessionId: string, from: string, to: string): Promise<boolean>
}

export function archivePort(ctx: Context): ArchivePort {
  const registry = (): Registry | undefined => findService(ctx, 'workspaceRegistry')
  const persistence = (): Persistence02 => requireService(ctx, 'sessionPersistence')

  function unarchive(service: Registry, id: string): Promise<void> | undefined {
    return service.unarchiveSession?.(id) ?? service.enqueueOperation?.(() =>
      service.setState({ ...service.state, archivedSessionIds: service.state.archivedSessionIds.filter(other => other !== id) }))
  }

  return {
    storage: () => Promise.resolve({ logRoot: jsonlRoot(ctx), leases: 'open' in persistence(), archiveStopsWork: 'unarchiveSession' in (registry() ?? {}) }),

    madeWorktree: async id => findService(ctx, 'worktrees') !== undefined
      && withEvents(ctx, id, ({ events, inheritedEventCount }) => events.slice(inheritedEventCount).some(({ type }) => type === 'plugin:worktree/created')),

    async setArchived(id, archived) {
      const service = registry()
      if (!service) return unavailable('workspaceRegistry')
      try {
        const changed = archived ? service.archiveSession(id, { stopActivity: true }) : unarchive(service, id)
        if (!changed) return unavailable('workspaceRegistry.unarchiveSession')
        await changed
        return { ok: {} }
      } catch (error) {
        return failureOf(error)
      }
    },

    async moveUnderLease(id, from, to) {
      const lease = await persistence().open?.(id, 'write').catch(() => undefined)
      if (!lease) return false
      try {
        moveLogs(from, to)
        return true
      } finally {
        await lease.close()
      }
    },
  }
}

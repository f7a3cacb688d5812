import type { noteRoutes } from '../../shared-format/contract/notes.ts'
import type { StoredAnnotations } from '../store/annotations.ts'
import type { Handlers, Host } from './host.ts'
import { freshSession, locateTurn } from './locate.ts'

/** Stores a change, and resolves when the forest and the vault show it. */
export async function annotate({ grove, sync }: Host, sessionId: string, edit: (stored: StoredAnnotations) => StoredAnnotations): Promise<object> {
  grove.annotations.change(sessionId, edit)
  await sync.refresh([sessionId])
  return {}
}

export const noteHandlers = (host: Host): Handlers<typeof noteRoutes> => ({
  async note({ sessionId, turn, text }, caller) {
    const note = text.trim() || undefined
    if (!turn) {
      await freshSession(host, sessionId, caller)
      return annotate(host, sessionId, stored => ({ ...stored, note, noteIsDefault: undefined }))
    }
    // Every fork that inherits the turn shares its note.
    const owner = (await locateTurn(host, sessionId, turn, caller)).turn.session
    return annotate(host, owner, stored => {
      const others = Object.entries(stored.turnNotes ?? {}).filter(([number]) => Number(number) !== turn)
      return { ...stored, turnNotes: { ...Object.fromEntries(others), ...(note && { [turn]: note }) } }
    })
  },

  async mark({ sessionId, mark, reason }, caller) {
    await freshSession(host, sessionId, caller)
    return annotate(host, sessionId, stored => ({ ...stored, mark: mark ? { kind: mark, reason: reason.trim() } : undefined }))
  },

  async read({ sessionId }, caller) {
    const { turns } = await freshSession(host, sessionId, caller)
    return annotate(host, sessionId, stored => ({ ...stored, readTurn: turns.findLast(({ status }) => status !== 'running')?.turn ?? 0 }))
  },
})

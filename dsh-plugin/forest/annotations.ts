import type { Annotations, Turn } from '../../shared-format/model.ts'
import type { StoredAnnotations } from '../store/annotations.ts'

export interface AnnotationSource {
  of(sessionId: string): StoredAnnotations
  /** When Grove first ran here. What had ended by then counts as read. */
  since: number
}

export const NO_ANNOTATIONS: Annotations = { turnNotes: {}, unread: false, returns: [], madeByGrove: false }

export function annotationsOf(source: AnnotationSource, sessionId: string, turns: readonly Turn[], isSubagent: boolean): Annotations {
  const { note, noteIsDefault, mark, readTurn, returns = [], madeByGrove = false, card } = source.of(sessionId)
  const last = turns.findLast(({ status }) => status !== 'running')
  const isNew = last !== undefined && last.turn > (readTurn ?? 0) && last.startedAt + last.stats.durationMs > source.since
  const turnNotes = Object.fromEntries(turns.flatMap(({ session, turn }) => {
    const text = source.of(session).turnNotes?.[turn]
    return text === undefined ? [] : [[turn, text]]
  }))
  // A subagent reports to its parent, not to the user.
  return { note, noteIsDefault, turnNotes, mark, unread: isNew && !isSubagent, returns, madeByGrove, card }
}

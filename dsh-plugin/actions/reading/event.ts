import { RouteError } from '../../../shared-format/route-error.ts'
import { readingWords } from '../../../shared-format/words/reading.ts'
import { KNOWN_FORMATS } from '../../logs/header.ts'
import { logIn } from '../../logs/log-folder.ts'
import { rawEventReader } from '../../logs/raw-event.ts'
import type { Caller, Host } from '../host.ts'
import { freshSession } from '../locate.ts'
import { allTrees } from './relatives.ts'

export function eventReader(host: Host): (sessionId: string, seq: number, caller: Caller) => Promise<unknown> {
  const { forest, library } = host.grove
  const fromFile = rawEventReader()

  /** The turns of a session that is gone are read from the copy in the fork that took them over. */
  const heirOf = (id: string, seq: number): string | undefined => allTrees(forest).flatMap(({ branches }) => branches)
    .find(({ turns }) => turns.some(({ session, endSeq = -1 }) => session === id && endSeq >= seq))?.id

  return async (sessionId, seq, caller) => {
    const id = forest.treeIdOf(sessionId) === undefined ? (heirOf(sessionId, seq) ?? (await freshSession(host, sessionId, caller)).header.id) : sessionId
    // A log that only DSH's services can read has the session's id for its place.
    const place = library.placeOf(id) ?? id
    const file = place === id ? undefined : logIn(place)
    const event = await (file && KNOWN_FORMATS.includes(file.format) ? fromFile(file.path, seq) : host.dsh.readEvent(id, seq))
    if (event === undefined) throw new RouteError(404, 'event-not-found', readingWords[caller.language].noEvent(seq))
    return event
  }
}

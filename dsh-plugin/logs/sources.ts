import { basename } from 'node:path'
import { realPath } from '../files.ts'
import { createFold, type Fold, startState } from './fold.ts'
import type { FoldState } from './fold-state.ts'
import { Header, KNOWN_FORMATS } from './header.ts'
import { type FileCursor, foldFile, peekHeader } from './log-file.ts'
import { logIn, sessionFolders } from './log-folder.ts'

/** DSH's own reading of its logs, for the backends and formats that Grove does not read itself. */
export interface LogServices {
  listLogs(): Promise<{ header: unknown; revision: string }[]>
  readLog(sessionId: string, fromSeq: number): Promise<{ header: unknown; inheritedEvents?: number; events: unknown[]; nextSeq: number }>
}

/** One session's stored log, not yet read. */
export interface StoredLog {
  /** Where it is stored. It stays the same as the log grows. */
  place: string
  /** What to call it in a message. */
  name: string
  revision: string
  modifiedAt: number
  header(): Header | undefined
  read(resume?: { cursor: unknown; state: FoldState }): Promise<{ fold: Fold; cursor: unknown }>
}

export interface LogSource {
  /** `skip` spares the look at places that are of no interest. `onError` hears of those that cannot be looked at. */
  list(skip: (place: string) => boolean, onError: (place: string, error: unknown) => void): Promise<StoredLog[]>
  /** The log at one place, where that is cheaper than a listing. */
  at?(place: string): StoredLog | undefined
}

/** A cursor counts bytes of one file or events of one session, and is no use for anything else. */
interface Cursor<Position> {
  of: string
  position: Position
}

function resuming<Position>(of: string, resume?: { cursor: unknown; state: FoldState }): { cursor: Position; state: FoldState } | undefined {
  const cursor = resume?.cursor as Cursor<Position> | undefined
  return resume && cursor?.of === of ? { cursor: cursor.position, state: resume.state } : undefined
}

function throughServices(services: LogServices, id: string): StoredLog['read'] {
  return async stored => {
    const resume = resuming<number>('services', stored)
    const from = resume?.cursor ?? 0
    const { header, inheritedEvents, events, nextSeq } = await services.readLog(id, from)
    const parsed = Header.parse(header)
    // A change of format renumbers the events.
    if (resume && resume.state.header.version !== parsed.version) return throughServices(services, id)()
    const fold = createFold(resume?.state ?? startState({ ...parsed, seedLength: inheritedEvents || parsed.seedLength }))
    events.forEach((event, n) => fold.add(event, from + n + 2))
    return { fold, cursor: { of: 'services', position: nextSeq } }
  }
}

/** The JSONL files under `root`. With `services`, files in other formats are read through DSH. */
export function fileSource(root: string, services?: LogServices): LogSource {
  function at(folder: string): StoredLog | undefined {
    const file = logIn(folder)
    if (!file) return undefined
    const { path, revision, modifiedAt, format } = file
    const header = (): Header | undefined => peekHeader(path)
    const read: StoredLog['read'] = async stored => {
      if (services && !KNOWN_FORMATS.includes(format)) return throughServices(services, header()?.id ?? basename(folder))(stored)
      const { fold, cursor } = foldFile(path, resuming<FileCursor>(basename(path), stored))
      return { fold, cursor: { of: basename(path), position: cursor } }
    }
    return { place: folder, name: path, revision, modifiedAt, header, read }
  }

  return {
    at,
    list: (skip, onError) => Promise.resolve(sessionFolders(realPath(root), onError).flatMap(folder => {
      try {
        return (skip(folder) ? undefined : at(folder)) ?? []
      } catch (error) {
        onError(folder, error)
        return []
      }
    })),
  }
}

export function serviceSource(services: LogServices): LogSource {
  return {
    list: async skip => (await services.listLogs()).flatMap(listed => {
      const header = Header.safeParse(listed.header).data
      if (!header || skip(header.id)) return []
      const { id, createdAt } = header
      return [{ place: id, name: id, revision: listed.revision, modifiedAt: createdAt, header: () => header, read: throughServices(services, id) }]
    }),
  }
}

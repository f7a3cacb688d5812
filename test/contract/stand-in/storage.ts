import { appendFileSync, existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { encodeBatch, logPath, readBatches } from '../../harness/log-file.ts'
import { toFormat4 } from './convert.ts'
import { checkLog, failure } from './rules.ts'

const formatOf = (path: string): number => Number(/\.v(\d+)\./.exec(basename(path))?.[1] ?? 0)

/** Older formats stay beside the newest, which wins. */
function files(home: string) {
  const root = join(home, 'sessions')
  const paths = (id = '*') => globSync(`*/${id}/session*.jsonl.zstd`, { cwd: root }).map(path => join(root, path)).sort((a, b) => formatOf(b) - formatOf(a))
  return {
    members: { root, compression: 'zstd' },
    ids: () => paths().map(path => basename(dirname(path))),
    rows: id => paths(id)[0] && readBatches(paths(id)[0]).flat(),
    revision: id => String(statSync(paths(id)[0]).size),
    isCurrent: id => formatOf(paths(id)[0] ?? '') === 4,
    append: (header, rows) => appendFileSync(logPath(home, header, 'v4'), encodeBatch(rows)),
  }
}

/** A session's files are read until it is first opened for writing, and are stale from then on. */
function sqlite(home: string) {
  const old = files(home)
  mkdirSync(join(home, 'sessions/.segments'), { recursive: true })
  const db = new DatabaseSync(join(home, 'sessions/.segments/sessions.sqlite'))
  db.exec('PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS rows (session TEXT, json TEXT)')
  const own = id => db.prepare('SELECT json FROM rows WHERE session = ? ORDER BY rowid').all(id).map(({ json }) => JSON.parse(json))
  const isCurrent = id => own(id).length > 0
  return {
    members: { rootPath: join(home, 'sessions') },
    ids: () => [...old.ids(), ...db.prepare('SELECT DISTINCT session FROM rows').all().map(({ session }) => session)],
    rows: id => isCurrent(id) ? own(id) : old.rows(id),
    revision: id => `rows ${own(id).length}`,
    isCurrent,
    append: (header, rows) => rows.forEach(row => db.prepare('INSERT INTO rows VALUES (?, ?)').run(header.id, JSON.stringify(row))),
  }
}

export const inheritedCount = (events): number => Math.max(0, events.findLastIndex(({ type, data }) => type === 'session/end-seed' && data.inherited))

/** `sessionPersistence`, with none of 0.1's methods. */
export function createPersistence(home: string) {
  const backend = process.env.STAND_IN_BACKEND === 'sqlite' ? sqlite(home) : files(home)

  function load(id) {
    const [first, ...rows] = backend.rows(id) ?? []
    if (!first) throw failure('SESSION_QUERY_SESSION_NOT_FOUND', `no session ${id}`)
    const header = { ...first, type: undefined }
    const log = header.version === 4 ? { header, events: rows } : toFormat4(header, rows)
    checkLog(log.events)
    return log
  }

  function handleOf({ header, events }) {
    const read = async (offset = 0, length = Infinity) => ({ events: events.slice(offset, offset + length) })
    return { header, inheritedEventCount: inheritedCount(events), read, close: async () => undefined }
  }

  /** DSH's lease is a kernel lock on this file. Here the file names its holder. */
  function lease(log) {
    const { header, events } = log
    const lock = join(dirname(logPath(home, header)), 'session.lock')
    if (existsSync(lock) && readFileSync(lock, 'utf8')) throw failure('session/writer-held', `session ${header.id} has a writer`)
    mkdirSync(dirname(lock), { recursive: true })
    writeFileSync(lock, String(process.pid))
    if (!backend.isCurrent(header.id)) for (const rows of [[{ ...header, type: 'session' }], events]) if (rows.length > 0) backend.append(header, rows)
    return { ...handleOf(log), append: rows => backend.append(header, rows), close: async () => writeFileSync(lock, '') }
  }

  return {
    ...backend.members,
    list: async () => [...new Set(backend.ids())].map(id => ({ header: load(id).header, revision: backend.revision(id) })),
    create: async header => lease({ header, events: [] }),
    open: async (id, access) => access === 'write' ? lease(load(id)) : handleOf(load(id)),
  }
}

import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { RouteError } from '../../shared-format/route-error.ts'
import { branchingWords } from '../../shared-format/words/branching.ts'
import { isRunning } from '../doors/host-address.ts'
import { causeOf } from '../problems.ts'
import type { Caller, Host } from './host.ts'

const POLL_MS = 50
/** A process that has recorded nothing for this long is taken for a stranger with a reused pid. */
const SILENCE_MS = 60_000
const NOBODY = 0

interface Entry {
  route: string
  /** A digest, so that the journal holds no prompt. */
  input: string
  intent: string | null
  result: string | null
  pid: number
  at: number
}

/** The requests that this thread is working on. An entry with our pid that is not here was left by a thread that died. */
const working = new Set<string>()

const isUnderWay = (id: string, { result, pid, at }: Entry): boolean =>
  result === null && (pid === process.pid ? working.has(id) : pid !== NOBODY && Date.now() - at < SILENCE_MS && isRunning(pid))

/**
 * Runs an action at most once for its `requestId`, in any process and across restarts, and gives every repeat the first result.
 *
 * `run` calls `record` before it changes anything, so a crash before that, like a `RouteError`, means that nothing was done. After
 * any other failure, a repeat calls `reconcile` with what was last recorded. That returns the result if the logs show one; else the outcome is unknown.
 */
export async function once<Result, Intent = true>(
  { grove }: Pick<Host, 'grove'>,
  { language }: Caller,
  route: string,
  input: { requestId: string },
  run: (record: (intent: Intent) => void) => Promise<Result>,
  reconcile: (intent: Intent) => Result | undefined | Promise<Result | undefined>,
): Promise<Result> {
  const { db } = grove.state
  const words = branchingWords[language]
  const id = input.requestId
  const digest = createHash('sha256').update(JSON.stringify(input)).digest('base64url')

  /** Returns the entry that is in the way, or nothing if the request is now this call's. */
  const claim = (): Entry | undefined => db.transaction(() => {
    const entry = db.get<Entry>('SELECT * FROM requests WHERE id = ?', id)
    if (entry && (entry.route !== route || entry.input !== digest)) throw new RouteError(409, 'request-id-reused', words.idReused)
    if (entry && (entry.result !== null || isUnderWay(id, entry))) return entry
    if (entry) db.run('UPDATE requests SET pid = ?, at = ? WHERE id = ?', process.pid, Date.now(), id)
    else db.run('INSERT INTO requests VALUES (?, ?, ?, NULL, NULL, ?, ?)', id, route, digest, process.pid, Date.now())
    intent = entry?.intent ?? undefined
    return undefined
  })

  /** What an earlier try recorded before it was cut off. */
  let intent: string | undefined
  for (let entry; (entry = claim()); await sleep(POLL_MS)) if (entry.result !== null) return JSON.parse(entry.result) as Result

  function record(next: Intent): void {
    db.run('UPDATE requests SET intent = ?, at = ? WHERE id = ? AND pid = ?', JSON.stringify(next), Date.now(), id, process.pid)
    // This process was silent for so long that another has taken the request over.
    if (db.get<Entry>('SELECT pid FROM requests WHERE id = ?', id)?.pid !== process.pid) throw new Error(words.interrupted)
  }

  working.add(id)
  try {
    const result = intent === undefined ? await run(record) : await reconcile(JSON.parse(intent) as Intent)
    if (result === undefined) throw new Error(words.interrupted)
    db.run('UPDATE requests SET result = ?, intent = NULL WHERE id = ?', JSON.stringify(result), id)
    return result
  } catch (error) {
    if (intent === undefined && error instanceof RouteError && error.code !== 'outcome-unknown') {
      db.run('DELETE FROM requests WHERE id = ?', id)
      throw error
    }
    db.run('UPDATE requests SET pid = ? WHERE id = ? AND pid = ?', NOBODY, id, process.pid)
    throw error instanceof RouteError && error.code === 'outcome-unknown' ? error : new RouteError(409, 'outcome-unknown', words.outcomeUnknown(causeOf(error)))
  } finally {
    working.delete(id)
  }
}

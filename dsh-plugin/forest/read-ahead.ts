import type { StoredLog } from '../logs/sources.ts'
import { startThread } from '../thread.ts'

/** The sync reads this many itself while the thread starts. */
const HEAD_START = 40
/** Fewer are not worth a thread. */
const FEWEST = 200

export interface ReaderData {
  /** Where `cache.db` is. */
  folder: string
  places: string[]
}

export interface ReadAhead {
  /** Resolves when the log is in the cache, or is not going to be. */
  reached(log: StoredLog): Promise<void>
  stop(): Promise<unknown>
}

/** Folds a long history into the cache on a thread of its own, in order, while the caller's writes the vault. */
export function readAhead(folder: string, logs: readonly StoredLog[]): ReadAhead | undefined {
  if (logs.length < FEWEST) return undefined
  const places = logs.slice(HEAD_START).map(({ place }) => place)
  const positions = new Map(places.map((place, n) => [place, n]))
  const workerData: ReaderData = { folder, places }
  const thread = startThread('reader.js', 'grove reader', workerData)
  let done = 0
  let wake: (() => void) | undefined
  const advance = (by: number) => (): void => {
    done += by
    wake?.()
  }
  // Whatever ended it, the caller reads the rest, and meets the same fault if it is not the thread's own.
  thread.on('message', advance(1)).on('error', advance(Infinity)).on('exit', advance(Infinity))

  return {
    async reached({ place }) {
      while (done <= (positions.get(place) ?? -1)) await new Promise<void>(resume => (wake = resume))
    },
    stop: () => thread.terminate(),
  }
}

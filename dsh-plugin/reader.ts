import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { createLibrary } from './forest/library.ts'
import type { ReaderData } from './forest/read-ahead.ts'
import { fileSource } from './logs/sources.ts'
import { createProblems } from './problems.ts'
import { openCache } from './store/cache.ts'

// The thread that `readAhead` starts. It only fills the cache, and leaves a log that it cannot read for the sync to report.

const { folder, places } = workerData as ReaderData
const source = fileSource('')
const cache = openCache(folder)
const library = createLibrary(source, cache, createProblems())
for (const place of places) {
  const log = source.at?.(place)
  if (log) await library.read(log)
  ;(parentPort as MessagePort).postMessage(null)
}
cache.close()

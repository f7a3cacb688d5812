import type { Worker } from 'node:worker_threads'

/** Runs one of the built files beside this one. DSH's own flags, such as a loader, are not for its thread. */
export function startThread(file: string, name: string, workerData: unknown): Worker {
  // Most commands start no thread, and the module is slow to load.
  const threads = process.getBuiltinModule('node:worker_threads')
  return new threads.Worker(new URL(file, import.meta.url), { name, workerData, execArgv: ['--disable-warning=ExperimentalWarning'] })
}

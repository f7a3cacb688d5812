import { Worker } from 'node:worker_threads'

/** Runs one of the built files beside this one. DSH's own flags, such as a loader, are not for its thread. */
export const startThread = (file: string, name: string, workerData: unknown): Worker =>
  new Worker(new URL(file, import.meta.url), { name, workerData, execArgv: ['--disable-warning=ExperimentalWarning'] })

import { useEffect, useRef, useState } from 'react'

export interface Task {
  busy: boolean
  error?: unknown
  /** Does nothing while earlier work is going on. */
  run: (work: (signal: AbortSignal) => Promise<unknown>) => void
  /** Aborts the signal, as unmounting does. Work that must finish should not pass the signal on. */
  cancel: () => void
}

/** Work that the user starts, such as a dialog's action. `onLateError` gets a failure that comes when nothing is left to show it. */
export function useTask(onLateError?: (error: unknown) => void): Task {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false })
  const running = useRef<AbortController>()
  useEffect(() => () => running.current?.abort(), [])

  function run(work: (signal: AbortSignal) => Promise<unknown>): void {
    if (running.current) return
    const stop = new AbortController()
    running.current = stop
    setState({ busy: true })
    const settle = (error?: unknown): void => {
      if (stop.signal.aborted) return error === undefined ? undefined : onLateError?.(error)
      running.current = undefined
      setState({ busy: false, error })
    }
    work(stop.signal).then(() => settle(), settle)
  }

  function cancel(): void {
    running.current?.abort()
    running.current = undefined
    setState({ busy: false })
  }

  return { ...state, run, cancel }
}

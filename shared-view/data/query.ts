import { useEffect, useState } from 'react'
import type { Call, Input, Output, RouteName } from '../../shared-format/contract/index.ts'
import type { Language } from '../../shared-format/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import type { Live } from './changes.ts'

const RETRY_MS = 2000

const isUnreachable = (error: unknown): boolean => error instanceof RouteError && error.status === 0

export const codeOf = (error: unknown): string | undefined => (error instanceof RouteError ? error.code : undefined)

export function messageOf(error: unknown, language: Language): string {
  return (error instanceof Error ? error.message : String(error)) || viewWords[language].unreachable
}

/** A route's answer, asked for again while the host is unreachable. A new `revision` refreshes it and keeps the old one meanwhile. */
export function useQuery<Name extends RouteName>(call: Call, name: Name, input: Input<Name> | undefined, revision?: unknown): Live<Output<Name>> {
  const key = input && JSON.stringify([name, input])
  const [state, setState] = useState<Live<Output<Name>> & { key?: string }>({})

  useEffect(() => {
    if (!input) return
    const stop = new AbortController()
    let timer: number | undefined
    const ask = (): void => void call(name, input, stop.signal).then(
      value => stop.signal.aborted || setState({ key, value }),
      (error: unknown) => {
        if (stop.signal.aborted) return
        setState({ key, error })
        if (isUnreachable(error)) timer = window.setTimeout(ask, RETRY_MS)
      },
    )
    ask()
    return () => {
      stop.abort()
      window.clearTimeout(timer)
    }
  }, [call, key, revision])

  return state.key === key ? state : {}
}

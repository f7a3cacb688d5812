import { useState } from 'react'
import type { ViewHost } from '../host.ts'

/** One of `choices` that the host remembers. The first is the default. */
export function usePref<Value extends string>(host: ViewHost, key: string, choices: readonly [Value, ...Value[]]): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => choices.find(choice => choice === host.prefs.get(key)) ?? choices[0])
  return [value, next => {
    setValue(next)
    host.prefs.set(key, next)
  }]
}

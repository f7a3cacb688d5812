import { setTimeout as sleep } from 'node:timers/promises'

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>

/** Polls until `check` returns something truthy, and returns that. A throw means "not yet"; the last one is reported. */
export async function until<T>(
  check: () => T | Promise<T>,
  { what = String(check), timeout = 30_000, interval = 20 } = {},
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeout
  for (;;) {
    let failure = ''
    try {
      const value = await check()
      if (value) return value as Truthy<T>
    } catch (error) {
      failure = `\n${String(error)}`
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeout} ms for ${what}${failure}`)
    await sleep(interval)
  }
}

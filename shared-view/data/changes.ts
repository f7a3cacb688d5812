import { useEffect, useRef, useState } from 'react'
import type { Call } from '../../shared-format/contract/index.ts'
import type { Changes } from '../../shared-format/contract/reading.ts'

interface Listener {
  changed(changes: Changes): void
  failed(error: unknown): void
}

interface Feed {
  listeners: Set<Listener>
  stop: AbortController
  cursor?: string
}

const RETRY_MS = 2000
const feeds = new WeakMap<Call, Feed>()

const resetAt = (cursor: string): Changes => ({ cursor, reset: true, trees: [], removed: [], research: [] })

async function follow(call: Call, feed: Feed): Promise<void> {
  const { signal } = feed.stop
  while (!signal.aborted) {
    try {
      const changes = await call('changes', { cursor: feed.cursor }, signal)
      const told = feed.cursor === undefined ? resetAt(changes.cursor) : changes
      feed.cursor = changes.cursor
      for (const listener of feed.listeners) listener.changed(told)
    } catch (error) {
      feed.cursor = undefined
      for (const listener of feed.listeners) listener.failed(error)
      await new Promise(resolve => window.setTimeout(resolve, RETRY_MS))
    }
  }
}

/** A browser allows six requests to one server at a time, so every listener shares one. */
function listen(call: Call, listener: Listener): () => void {
  const running = feeds.get(call)
  const feed = running ?? { listeners: new Set(), stop: new AbortController() }
  feed.listeners.add(listener)
  feeds.set(call, feed)
  if (!running) void follow(call, feed)
  else if (feed.cursor !== undefined) listener.changed(resetAt(feed.cursor))
  return () => {
    feed.listeners.delete(listener)
    if (feed.listeners.size > 0) return
    feed.stop.abort()
    feeds.delete(call)
  }
}

export interface Live<Value> {
  value?: Value
  /** Why it could not be loaded, or is no longer live. The last value stays. */
  error?: unknown
}

/**
 * A value that is loaded once for each `key`, and again after a lost connection. `update` returns it with `changes` applied, the same
 * object if they do not concern it, or `undefined` to have it loaded again. With no `key`, nothing is loaded.
 */
export function useLive<Value>(
  call: Call,
  key: string | undefined,
  load: (signal: AbortSignal) => Promise<Value>,
  update: (value: Value, changes: Changes) => Value | undefined,
): Live<Value> {
  const [state, setState] = useState<Live<Value> & { key?: string }>({})
  const latest = useRef({ load, update })
  latest.current = { load, update }

  useEffect(() => {
    if (key === undefined) return
    const stop = new AbortController()
    let value: Value | undefined
    let stale = true
    let queue = Promise.resolve()
    const failed = (error: unknown): void => {
      stale = true
      if (!stop.signal.aborted) setState({ key, value, error })
    }
    async function apply(changes: Changes): Promise<void> {
      if (stop.signal.aborted) return
      const updated = stale || changes.reset || value === undefined ? undefined : latest.current.update(value, changes)
      if (updated !== undefined && updated === value) return
      value = updated ?? await latest.current.load(stop.signal)
      stale = false
      if (!stop.signal.aborted) setState({ key, value })
    }
    const unlisten = listen(call, { failed, changed: changes => void (queue = queue.then(() => apply(changes)).catch(failed)) })
    return () => {
      stop.abort()
      unlisten()
    }
  }, [call, key])

  return state.key === key ? state : {}
}

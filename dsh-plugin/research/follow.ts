import { setTimeout as sleep } from 'node:timers/promises'
import type { Grove } from '../grove.ts'
import { isBusy } from '../store/database.ts'
import { extractSession, mayBeBehind, type OnExtracted } from './extraction.ts'
import { storeOf } from './store.ts'

const SLICE_MS = 8
const PAUSE_MS = 8
/** How often views and the vault hear of a long catch-up. */
const ANNOUNCE_MS = 2000

/** Keeps the research trees in step with the sessions. */
export interface Follower {
  /** Extracts what is waiting, the oldest conversation first, for `ms` at most. Returns whether that was all. */
  work(ms: number, workspace?: string): boolean
  /** Works in short slices until nothing is waiting. */
  workWhenIdle(): Promise<void>
  /** Tells views and the vault what any process has changed. */
  announce(): void
}

export function createFollower(grove: Grove, onExtracted?: OnExtracted): Follower {
  const { library, events, problems } = grove
  const store = storeOf(grove)
  const waiting = new Set(mayBeBehind(grove))
  let isSorted = false
  let isWorking = false

  events.on('trees', (_, sessionIds) => {
    for (const id of sessionIds) waiting.add(id)
    isSorted = false
  })

  function inOrder(): Set<string> {
    if (isSorted) return waiting
    const age = (id: string): number => library.sessions.get(id)?.header.createdAt ?? 0
    const ids = [...waiting].sort((a, b) => age(a) - age(b))
    waiting.clear()
    for (const id of ids) waiting.add(id)
    isSorted = true
    return waiting
  }

  function work(ms: number, workspace?: string): boolean {
    if (!grove.configuration().settings.research.enabled) return true
    const deadline = performance.now() + ms
    for (const id of inOrder()) {
      if (workspace !== undefined && library.sessions.get(id)?.header.cwd !== workspace) continue
      if (performance.now() > deadline) return false
      try {
        const turns = extractSession(grove, id, onExtracted)
        while (!turns.next().done) if (performance.now() > deadline) return false
        problems.clear('log', `${id} (research)`)
      } catch (error) {
        if (isBusy(error)) return true
        // It is tried again when the session next changes.
        problems.report('log', `${id} (research)`, error)
      }
      waiting.delete(id)
    }
    return true
  }

  const announce = (): void => store.changed().forEach(workspace => events.emit('research', workspace))

  async function workWhenIdle(): Promise<void> {
    if (isWorking) return
    isWorking = true
    try {
      for (let isDone = waiting.size === 0, announcedAt = Date.now(); !isDone;) {
        await sleep(PAUSE_MS, undefined, { ref: false })
        isDone = work(SLICE_MS)
        if (Date.now() - announcedAt < ANNOUNCE_MS) continue
        announce()
        announcedAt = Date.now()
      }
      announce()
    } finally {
      isWorking = false
    }
  }

  return { work, workWhenIdle, announce }
}

/**
 * For a process with no DSH to be polite to: extracts whatever is waiting now, and again after each round of a sync.
 * Call it once, before the sync starts.
 */
export function catchUpResearch(grove: Grove): void {
  const follower = createFollower(grove)
  const catchUp = (): void => {
    follower.work(Infinity)
    follower.announce()
  }
  grove.events.on('status', ({ progress }) => progress ?? catchUp())
  catchUp()
}

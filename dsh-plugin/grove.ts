import { EventEmitter } from 'node:events'
import { mkdirSync } from 'node:fs'
import type { Status } from '../shared-format/status.ts'
import { type Configuration, watchConfiguration } from './configuration.ts'
import { createForest, type Forest } from './forest/forest.ts'
import { createLibrary, type Library } from './forest/library.ts'
import type { Home } from './home.ts'
import type { LogSource } from './logs/sources.ts'
import { createProblems, type Problems } from './problems.ts'
import { type AnnotationStore, annotationStore } from './store/annotations.ts'
import { type Cache, openCache } from './store/cache.ts'
import { despiteDamage } from './store/damage.ts'
import { lineageStore } from './store/lineage.ts'
import { openState, type State } from './store/state.ts'

export interface GroveEvents {
  /** These trees may have changed, or gone. `sessionIds` are the sessions whose log or annotations did. */
  trees: [treeIds: ReadonlySet<string>, sessionIds: readonly string[]]
  /** After each round of the sync, and now and then during a long one. */
  status: [Status]
  /** The research tree of this workspace has changed. */
  research: [workspace: string]
}

/** Everything that Grove knows of one DSH home. */
export interface Grove {
  home: Home
  state: State
  cache: Cache
  library: Library
  forest: Forest
  annotations: AnnotationStore
  problems: Problems
  events: EventEmitter<GroveEvents>
  configuration(): Configuration
  /** Throws if a database is damaged or has been replaced. Closing Grove and opening it again mends that. */
  check(): void
  close(): void
}

interface Opening {
  /** It takes the place of the one in the settings. */
  vault?: string
  /** On the first start, what had ended by this time counts as read. */
  startedAt?: number
}

function assemble(home: Home, source: LogSource, state: State, cache: Cache, { vault, startedAt = Date.now() }: Opening): Grove {
  const problems = createProblems()
  if (state.setAside) problems.report('state', state.file, state.setAside)
  const library = createLibrary(source, cache, problems)
  const annotations = annotationStore(state.db)
  annotations.refresh()
  const since = Number(state.settle('first-start', () => String(startedAt)))
  const forest = createForest(library.sessions, lineageStore(state.db), { of: id => annotations.of(id), since })
  // Each query outside a transaction takes a lock of its own.
  state.db.transaction(() => forest.update(library.sessions.keys()))
  return {
    home, state, cache, library, forest, annotations, problems,
    events: new EventEmitter<GroveEvents>(),
    configuration: watchConfiguration(home, state, problems, vault),
    check() {
      state.db.check()
      cache.check()
    },
    close() {
      cache.close()
      state.db.close()
    },
  }
}

export function openGrove(home: Home, source: LogSource, opening: Opening = {}): Grove {
  // The cache holds conversations as they are, secrets included.
  mkdirSync(home.grove, { recursive: true, mode: 0o700 })
  return despiteDamage(() => {
    const state = openState(home.grove)
    let cache: Cache | undefined
    try {
      return assemble(home, source, state, (cache = openCache(home.grove)), opening)
    } catch (error) {
      cache?.close()
      state.db.close()
      throw error
    }
  })
}

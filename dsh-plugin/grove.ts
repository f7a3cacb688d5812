import { mkdirSync } from 'node:fs'
import { type Configuration, watchConfiguration } from './configuration.ts'
import { createForest, type Forest } from './forest/forest.ts'
import { createLibrary, type Library } from './forest/library.ts'
import type { Home } from './home.ts'
import { loadDecoder } from './logs/frames.ts'
import type { LogSource } from './logs/sources.ts'
import { createProblems, type Problems } from './problems.ts'
import { type Cache, openCache } from './store/cache.ts'
import { lineageStore } from './store/lineage.ts'
import { openState, type State } from './store/state.ts'

/** Everything that Grove knows of one DSH home. */
export interface Grove {
  home: Home
  state: State
  cache: Cache
  library: Library
  forest: Forest
  problems: Problems
  configuration(): Configuration
  close(): void
}

/** `vault` takes the place of the one in the settings. */
export async function openGrove(home: Home, source: LogSource, vault?: string): Promise<Grove> {
  await loadDecoder()
  // The cache holds conversations as they are, secrets included.
  mkdirSync(home.grove, { recursive: true, mode: 0o700 })
  const problems = createProblems()
  const state = openState(home.grove)
  if (state.setAside) problems.report('state', state.file, state.setAside)
  const cache = openCache(home.grove)
  const library = createLibrary(source, cache, problems)
  const forest = createForest(library.sessions, lineageStore(state.db))
  forest.update(library.sessions.keys())
  return {
    home, state, cache, library, forest, problems,
    configuration: watchConfiguration(home, state, problems, vault),
    close() {
      cache.close()
      state.db.close()
    },
  }
}

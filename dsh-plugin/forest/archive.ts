import * as z from 'zod'
import { changeDetector, readText } from '../files.ts'
import type { Home } from '../home.ts'

const Workspaces = z.object({ global: z.object({ archivedSessionIds: z.array(z.string()) }) })

/** Returns a function that gives DSH's archived sessions when they have changed. The file serves with or without a running DSH. */
export function watchArchive(home: Home): () => Set<string> | undefined {
  const hasChanged = changeDetector(home.workspaces)
  return () => {
    try {
      return hasChanged() ? new Set(Workspaces.parse(JSON.parse(readText(home.workspaces))).global.archivedSessionIds) : undefined
    } catch {
      // A headless profile has no such file. What was last known stands.
      return undefined
    }
  }
}

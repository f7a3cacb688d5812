import * as z from 'zod'
import { readText, statIfThere } from '../files.ts'
import type { Grove } from '../grove.ts'
import type { Session } from '../logs/summary.ts'

// What the plugin dsh-conversation-tree leaves behind: a registry file, and a copy of each edge in its child's log.

const RECORD = 'plugin:conversation-tree/edge'

const OldEdge = z.object({
  childId: z.string(),
  parentId: z.string(),
  /** The real source, where `parentId` has moved on to a living ancestor. */
  headerParentId: z.string().optional(),
  turn: z.int().min(0),
  snippet: z.string().default(''),
})
export type OldEdge = z.infer<typeof OldEdge>

const Registry = z.object({
  version: z.literal(1),
  edges: z.array(z.unknown()),
  pending: z.array(z.unknown()).default([]),
  notes: z.record(z.string(), z.unknown()).default({}),
})

/** One bad edge or note costs only itself. */
export function readRegistry(file: string): { edges: OldEdge[]; notes: [sessionId: string, text: string][] } {
  if (!statIfThere(file)) return { edges: [], notes: [] }
  const registry = Registry.safeParse(JSON.parse(readText(file))).data
  if (!registry) throw new Error('it is not a version 1 registry of dsh-conversation-tree')
  return {
    edges: [...registry.edges, ...registry.pending].flatMap(edge => OldEdge.safeParse(edge).data ?? []),
    notes: Object.entries(registry.notes).flatMap(([id, text]) => (typeof text === 'string' && text.trim() ? [[id, text.trim()]] : [])),
  }
}

/** That plugin runs only on DSH 0.2, and names the source of each of its branches, as DSH's own forks there mostly do not. */
export const mayHoldRecord = ({ header, turns, inherited }: Session): boolean =>
  header.version > 0 && header.parentSession !== undefined && header.origin !== 'subagent' && turns.length > inherited

/** The record is written before the branch's first own turn, which the fold gives it to. */
export function recordIn({ cache }: Grove, { header, turns, inherited }: Session): OldEdge | undefined {
  const first = turns[inherited]
  for (const item of first ? cache.items(first) : []) {
    if (item.kind !== 'event' || item.type !== RECORD) continue
    try {
      const edge = OldEdge.parse(JSON.parse(item.text))
      if (edge.childId === header.id) return edge
    } catch {
      // The header still names the source.
    }
  }
  return undefined
}

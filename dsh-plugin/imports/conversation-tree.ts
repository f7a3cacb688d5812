import * as z from 'zod'
import { readText, statIfThere } from '../files.ts'
import { OldEdge } from '../logs/events/old-edge.ts'

// The registry file that the plugin dsh-conversation-tree leaves behind.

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

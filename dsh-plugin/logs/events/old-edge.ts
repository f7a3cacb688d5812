import * as z from 'zod'
import { type Handler, on } from '../fold-state.ts'

/** A fork as the plugin dsh-conversation-tree records it: in its registry, and in the child's log. */
export const OldEdge = z.object({
  childId: z.string(),
  parentId: z.string(),
  /** The real source, where `parentId` has moved on to a living ancestor. */
  headerParentId: z.string().optional(),
  turn: z.int().min(0),
  snippet: z.string().default(''),
})
export type OldEdge = z.infer<typeof OldEdge>

export const oldEdgeEvents: Record<string, Handler> = {
  // A fork of that child holds a copy of the record.
  'plugin:conversation-tree/edge': on(OldEdge, (state, edge) => {
    if (edge.childId === state.header.id) state.oldEdge ??= { ...edge, snippet: '' }
  }),
}

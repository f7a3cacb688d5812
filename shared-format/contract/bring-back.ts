import * as z from 'zod'
import { action, count, id, query, text } from './route.ts'

/** Who would get a conversation's text. */
export interface Recipient {
  provider: string
  model: string
}

const sources = { sourceId: id.optional(), sourceIds: z.array(id).min(1).max(8).optional() }

/** Give `sourceId`, or `sourceIds` for several. Closing the request cancels a model call. */
export const bringBackRoutes = {
  /** What a draft would send to whom. It calls no model. */
  'bring-back/plan': query<{ target: { sessionId: string; title: string }; sources: (Recipient & { sessionId: string; title: string; newTurns: number })[] }>()({
    ...sources, targetId: id,
  }),
  /** `through` is each source's last turn in the draft; pass it on to `send`. */
  'bring-back/draft': action<{ text: string; through: Record<string, number> }>()({ ...sources, targetId: id, focus: z.string().max(4000).optional() }),
  'bring-back/send': action<{ sessionId: string }>()({
    requestId: id, ...sources, targetId: id, text, reply: z.boolean().default(true), through: z.record(id, count).optional(),
  }),
  'summary/plan': query<Recipient & { branches: number }>()({ sessionId: id }),
  /** Where the tree stands, as Markdown. `path` is where it was kept in the vault, if there is one; else `unsaved` says why not. */
  summary: action<{ text: string; path?: string; unsaved?: string }>()({ sessionId: id }),
}

import * as z from 'zod'
import { action, count, id } from './route.ts'

const words = z.string().max(20_000)

export const noteRoutes = {
  /** On the branch, or on one turn. Empty text removes the note. */
  note: action<object>()({ sessionId: id, turn: count.optional(), text: words }),
  /** `null` removes the mark. */
  mark: action<object>()({ sessionId: id, mark: z.enum(['kept', 'dead-end']).nullable(), reason: words.default('') }),
  /** Marks the branch as read up to its newest turn. */
  read: action<object>()({ sessionId: id }),
}

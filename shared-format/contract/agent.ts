import * as z from 'zod'
import { LEVELS } from '../model.ts'
import { EXPORTS } from './reading.ts'
import { action, id, MAX_TEXT_CHARS } from './route.ts'

/** `command` is the name that it goes by here, and `line` what was typed after that. */
const command = action<{ text: string }>({ doors: ['command'] })({ command: id, line: z.string().max(MAX_TEXT_CHARS) })

/** What the `mind_tree` tool and the slash commands call. */
export const agentRoutes = {
  /** With `writeTo`, `text` is whole and the tool writes it there. Without, it is cut to what a model is shown. The renderers redact it. */
  'agent/mind-tree': action<{ text: string; writeTo?: string }>({ doors: ['tool'], verbatim: true })({
    // Models often give an empty string for an argument that they mean to leave out.
    sessionId: z.string().max(200).nullish(),
    format: z.enum(EXPORTS).default('outline'),
    view: z.enum(['conversation', 'tree', 'lineage', 'forest']).default('tree'),
    level: z.enum(LEVELS).default('compact'),
    writeTo: z.string().max(4096).nullish(),
  }),
  'agent/tree': command,
  'agent/fork': command,
  'agent/clone': command,
  'agent/bring-back': command,
}

import { CONTEXT_RULE } from '../../shared-format/safe-text/line.ts'
import { withoutMarkers } from './note-text.ts'

/** The start of a question about `text`. */
export const quoted = (text: string): string => `${withoutMarkers(text).split(/\r?\n/).map(line => `> ${line}`.trimEnd()).join('\n')}\n\n`

export const withContext = (question: string, context: Iterable<string>): string => [question, ...context].join(CONTEXT_RULE)

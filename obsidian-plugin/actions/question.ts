import { excerpt } from '../../shared-format/safe-text/line.ts'
import { withoutMarkers } from './note-text.ts'

const RULE = '\n\n---\n\n'
const TITLE_COLUMNS = 60

/** The start of a question about `text`. */
export const quoted = (text: string): string => `${withoutMarkers(text).split(/\r?\n/).map(line => `> ${line}`.trimEnd()).join('\n')}\n\n`

export const withContext = (question: string, context: Iterable<string>): string => [question, ...context].join(RULE)

/** The user's own words in a prompt, without what it quotes or what was added as context. Nothing if there are none. */
export function titleOf(prompt: string): string | undefined {
  const [question = ''] = prompt.split(RULE)
  return excerpt(question.replace(/^>.*/gm, '').replace(/!?\[\[(?:[^[\]|\n]*\|)?([^[\]\n]*)\]\]/g, '$1'), TITLE_COLUMNS).slice(0, 200) || undefined
}

import { RouteError } from '../../../shared-format/route-error.ts'
import { agentWords } from '../../../shared-format/words/agent.ts'
import type { Caller } from '../host.ts'

const SHOWN_CHARS = 40_000

/** What a user types in place of a session's id. */
export const bareId = (sessionId: string): string => sessionId.replace(/^session-/, '')

export const shortId = (sessionId: string): string => bareId(sessionId).slice(0, 8)

/** The first word of a line, and the rest as it was typed. */
export function firstWord(line: string): [word: string, rest: string] {
  const [word = ''] = line.split(/\s/, 1)
  return [word.toLowerCase(), line.slice(word.length).trim()]
}

export const usageError = (command: string, hint: string, { language }: Caller): RouteError =>
  new RouteError(400, 'bad-request', agentWords[language].usage(command, hint))

/** As much of some redacted text as belongs in a conversation, with a last line that says so if that is not all. */
export function shown(text: string, { language }: Caller): string {
  if (text.length <= SHOWN_CHARS) return text
  const notice = `\n${agentWords[language].cut(text.length)}`
  return text.slice(0, SHOWN_CHARS - notice.length).replace(/[\uD800-\uDBFF]$/, '') + notice
}

import { namedSecrets } from './secret-names.ts'
import { shapedSecrets } from './secret-shapes.ts'
import { graphemeStart } from './width.ts'

const REDACTED = '[redacted]'

/** No secret needs more than this much of the text after it to be recognised. */
export const LOOKAHEAD = 400

/** The first `length` code units of `text`, redacted. The cost does not depend on how much follows. */
export function redactStart(text: string, length: number): string {
  const window = text.slice(0, length + LOOKAHEAD)
  const spans = [...shapedSecrets(window), ...namedSecrets(window)].sort((a, b) => a[0] - b[0])
  let result = ''
  let done = 0
  for (const [start, end] of spans) {
    if (start >= length) break
    if (start >= done) result += window.slice(done, start) + REDACTED
    done = Math.max(done, end)
  }
  return result + window.slice(done, graphemeStart(window, length))
}

export const redact = (text: string): string => redactStart(text, text.length)

/** The result is still to be redacted. Only around the cut is that done first, as half a secret cannot be recognised later. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text
  if (max < 1) return ''
  const kept = text.slice(0, max - 1)
  // No secret but a key block runs over the end of a line.
  const from = kept.includes('-----BEGIN') ? 0 : kept.lastIndexOf('\n') + 1
  const start = text.slice(0, from) + redactStart(text.slice(from), max - from + LOOKAHEAD)
  return start.slice(0, graphemeStart(start, max - 1)) + '…'
}

/** JSON in which every string is redacted. */
export const redactedJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? redact(part) : part), indent)

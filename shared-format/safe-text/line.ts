import { defuse, escapeBlockStart, printable, twins, ZERO_WIDTH } from './characters.ts'
import { LOOKAHEAD, redact, redactStart } from './redact.ts'
import { stripMarkup } from './strip-markup.ts'
import { fit } from './width.ts'

export { displayWidth } from './width.ts'

const fold = (text: string): string => text.replace(/\s\s+|[^\S ]/g, ' ').trim()

/** Reads only the start of `text`: first a little, and more if markup, spaces or secrets left the line short. */
function oneLine(text: string, max: number, strip: (text: string) => string): string {
  const read = (length: number): string => {
    const start = printable(text.slice(0, length + LOOKAHEAD))
    const trusted = text.length > length + LOOKAHEAD ? Math.max(0, start.length - LOOKAHEAD) : length
    const plain = fold(strip(redactStart(start, trusted)))
    // Stripping and folding can put a name next to its value.
    return redact(plain)
  }
  const little = Math.ceil(max * 1.5) + 150
  const much = max * 16 + 4000
  const line = read(little)
  if (text.length <= little) return fit(line, max, false)
  // The margin keeps markup that was cut in half out of sight.
  if (line.length > max + 100) return fit(line, max, true)
  return fit(read(much), max, text.length > much)
}

/** One line of plain text, in at most `max` columns, from text that is not Markdown. */
export const plainLine = (text: string, max: number): string => oneLine(text, max, plain => plain)

/** One line of plain text, in at most `max` columns, from the start of some Markdown. */
export const excerpt = (markdown: string, max: number): string => oneLine(markdown, max, stripMarkup)

// Markmap adds `++`, `~` and `^` to what Obsidian treats as markup.
const MARKUP = /[\\`*_[\]<>#$|~^]|&(?=#?\w+;)|([%=+])(?=\1)|(?<=([%=+]))\2|(?<=:):|:(?=\/\/)|(?<=mailto):|(?<=www)\.|^!|!$/gi

/** Plain text as one line of Markdown that shows just that text. */
export const safeLine = (text: string, max = Infinity): string =>
  escapeBlockStart(defuse(plainLine(text, max)).replace(MARKUP, '\\$&'))

/** The alias of a `[[path|alias]]`. Never empty. */
export const linkAlias = (text: string, max: number): string =>
  plainLine(text, max).replace(/[[\]|\\`$]|<(?! )|%{2,}|:{2,}|:(?=\/\/)|(?<![A-Za-z])#/g, twins) || '…'

/** A property's value. Obsidian shows these without reading escapes, so links and tags are broken invisibly. */
export const propertyText = (text: string): string =>
  defuse(plainLine(text, Infinity)).replace(/\[(?=\[)|\](?=\()|:(?=\/\/)|(?<=^obsidian):(?!\u200b| )|(?<!\w)#(?=[^\s\u200b])/gi, `$&${ZERO_WIDTH}`)

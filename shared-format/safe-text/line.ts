import { defuse, escapeBlockStart, printable, twins, ZERO_WIDTH } from './characters.ts'
import { clip, LOOKAHEAD, redact, redactStart } from './redact.ts'
import { stripMarkup } from './strip-markup.ts'
import { displayWidth, fit } from './width.ts'

export { displayWidth }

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

/** Sets a question apart from the notes that go with it as context. */
export const CONTEXT_RULE = '\n\n---\n\n'

/** An excerpt of the user's own words in a prompt: without the quote that it opens with or the context after it, if any are left. */
export function promptLine(prompt: string, max: number): string {
  const [question = ''] = clip(prompt, max * 16 + 4000).split(CONTEXT_RULE, 1)
  return excerpt(question.replace(/^(?:>.*\n)+\n/, ''), max) || excerpt(prompt, max)
}

const NOT_PROSE = /^ {0,3}(?:(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|$(?![^]))|\$\$[^]*?\$\$|\|.*)/gm
const UNFINISHED = /^((?:#{1,6}|[-*+]) .*[\p{L}\p{N}`*)])[ \t]*$(?=\s*\S)/gmu

const INLINE_MATHS = /(?<![\w$])\$([^\s$](?:[^$\n]{0,80}[^\s$])?)\$(?![\w$])/g
/** An opening shorter than this only introduces what follows. */
const SHORTEST_OPENING = 60

/** An excerpt of an answer's opening prose: code, tables and maths do not read as one line. An answer with no prose gives its start. */
export function gist(markdown: string, max: number): string {
  const parts = clip(markdown, max * 8 + 1000).replace(NOT_PROSE, '\0').split('\0').map(part => part.trim()).filter(Boolean)
  const [opening = '', ...rest] = parts
  const prose = displayWidth(opening.slice(0, SHORTEST_OPENING)) < SHORTEST_OPENING ? parts.join('\n') : opening
  const ended = prose === opening && rest.length > 0 ? prose.replace(/[:：]$|(?<=[\p{L}\p{N}])$/u, '…') : prose
  return excerpt(ended.replace(UNFINISHED, '$1 ·').replace(INLINE_MATHS, '$1'), max) || excerpt(markdown, max)
}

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

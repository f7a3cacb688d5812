import type { Token } from 'markdown-it'
import { defuse, ZERO_WIDTH } from './characters.ts'
import { spanned } from './code.ts'
import { inertMaths } from './maths.ts'
import { isWebUrl, parseInline, spend } from './parse.ts'
import type { Context } from './parse.ts'

/** `text` still has to be escaped; the other kinds are finished Markdown. */
interface Piece { kind: 'text' | 'markup' | 'code' | 'maths', value: string }

export interface Place { softBreak: string, hardBreak: string, cell?: boolean, label?: boolean, marks?: RegExp }

const ACTIVE = new RegExp([
  /[[`$]|\](?=\()|<(?! )|\\(?![A-Za-z\d])|&(?=#?\w+;)/,
  /(?<![A-Za-z])#|#(?=\S)/, // tags
  /([%=])(?=\1)|(?<=([%=]))\2/, // comments and highlights
  /\^(?=[\w-]*(?:\s*$|\s*\n))/, // block ids and inline footnotes
  /(?<=:):/, // Dataview fields
  /:(?=\/\/)|(?<=mailto):|(?<=www)\./, // bare links, which may run on into the code span next to them
].map(part => part.source).join('|'), 'gi')

const BARE_URL = /(?<![A-Za-z\d])https?:\/\/[\p{L}\p{N}](?:[\p{L}\p{N}._~:/?#@!&+,;=%-]|\([\w.-]*\)|\[redacted\])*/giu

const text = (value: string): Piece => ({ kind: 'text', value })
const markup = (value: string): Piece => ({ kind: 'markup', value })
// Older parsers end a link's label at a bracket even inside code.
const code = (value: string, place: Place): Piece =>
  place.label && /[[\]]/.test(value) ? text(value) : { kind: 'code', value: spanned(value) }

const percent = (char: string): string => char < '\x7f' ? `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}` : encodeURI(char)
const destination = (url: string): string =>
  url.replace(/[\s<>()[\]\\`$|"^]|%(?![\dA-Fa-f]{2})|(?<=:):|&(?=#?\w+;)/g, percent)

function escape(value: string, place: Place): string {
  const inert = defuse(value).replace(ACTIVE, '\\$&')
  const escaped = place.marks ? inert.replace(place.marks, '\\$&') : inert
  return place.label ? escaped.replace(/\](?!\()/g, '\\]') : escaped
}

/** Text with its web addresses kept as links. One that touches anything else gets `<>`, so that every parser ends it alike. */
function writeText(value: string, place: Place, last: boolean): string {
  let result = ''
  let done = 0
  for (const { 0: found, index } of place.label ? [] : value.matchAll(BARE_URL)) {
    let end = index + found.length
    while ('.,;:!?_~'.includes(value.charAt(end - 1))) end--
    const url = value.slice(index, end)
    if (url.includes('[')) continue
    const after = value.slice(end, end + 4)
    const apart = /^[.,;:!?)]{0,2}\s/.test(after) || (last && /^[.,;:!?)]{0,2}$/.test(after))
    const bare = apart && !place.marks && !/%%|::|==|[\W_]#|&#?\w+;/.test(url + after.slice(0, 2)) && value[index - 1] !== '<'
    result += escape(value.slice(done, index), place) + (bare ? url : `<${destination(url)}>`)
    done = end
  }
  return result + escape(value.slice(done), place)
}

const ACTIVE_CODE = /!\[|\[\[|\]\(|<[A-Za-z!/]|#\w|%%|:\/\//

/**
 * Older parsers let emphasis end inside a code span, which turns the code into Markdown and the text after it into code.
 * These are the emphasis marks that could do so, where that would wake something.
 */
function riskyMarks(pieces: Piece[]): string[] {
  const isCode = ({ kind, value }: Piece): boolean => kind !== 'text' && value.includes('`')
  if (!pieces.some(piece => isCode(piece) ? ACTIVE_CODE.test(piece.value) : /^\s*\$?=/.test(piece.value))) return []
  return ['*', '_', '~'].filter(mark => {
    const outline = pieces.map(piece => piece.kind === 'text' ? piece.value : isCode(piece) && piece.value.includes(mark) ? '\0' : 'x')
    const open = outline.join('').replace(/(?<![\w*~])(\*\*?|__?|~~)(?!\s)[^*_~\0]+(?<![\s\\])\1(?![\w*~])/g, 'x')
    return open.slice(0, open.lastIndexOf('\0') + 1).includes(mark)
  })
}

function join(pieces: Piece[], place: Place): string {
  const merged: Piece[] = []
  for (const piece of pieces) {
    const previous = merged.at(-1)
    if (previous?.kind === 'text' && piece.kind === 'text') previous.value += piece.value
    else if (piece.value) merged.push({ ...piece })
  }
  const risky = riskyMarks(merged)
  const inner = risky.length ? { ...place, marks: new RegExp(`[${risky.join('')}]`, 'g') } : place
  return merged.map(({ kind, value }, index) => {
    const next = merged[index + 1]
    if (kind === 'maths') return next && (next.kind === 'maths' || /^[A-Za-z\d{(]/.test(next.value)) ? `${value} ` : value
    if (kind === 'code') return next?.kind === 'code' ? `${value} ` : value
    if (kind === 'markup') return value
    // A code span that needs a zero-width space brings its own.
    const written = writeText(next?.value.startsWith(ZERO_WIDTH) ? value.replace(/\u200b$/, '') : value, inner, !next)
    return next?.value.startsWith('[') ? written.replace(/!$/, '\\!') : written
  }).join('')
}

/** Images become links, and a link that does not lead to the web becomes text that shows its target. */
function link(token: Token, inner: Token[], place: Place, context: Context): Piece[] {
  const url = String(token.attrGet('href') ?? token.attrGet('src') ?? '').replace(/\s/g, ' ')
  const title = String(token.attrGet('title') ?? '').replace(/\s+/g, ' ')
  spend(context, (url.length + title.length) / 4)
  const web = isWebUrl(url) && !place.label
  if (token.markup === 'autolink') return [web ? markup(`<${destination(url)}>`) : text(`<${inner[0]?.content ?? ''}>`)]
  const labelPlace = { ...place, softBreak: ' ', hardBreak: ' ', label: web || place.label }
  const label = toPieces(inner, labelPlace, context)
  if (!web) return place.label && label.length ? label : [...label, text(`${label.length ? ' ' : ''}(${url}${title && ` "${title}"`})`)]
  // A label that starts with `!` or `^` would be read as a callout or a footnote.
  const shown = (join(label, labelPlace).trim() || escape(url, labelPlace)).replace(/^[!^]/, '\\$&')
  return [markup(`[${shown}](${destination(url)}${title && ` "${escape(title, labelPlace).replaceAll('"', '\\"')}"`})`)]
}

function toPiece(token: Token, place: Place): Piece {
  switch (token.type) {
    case 'softbreak': return text(place.softBreak)
    case 'hardbreak': return text(place.hardBreak)
    case 'br': return place.cell ? markup('<br>') : text(token.content)
    case 'code_inline': return code(token.content, place)
    case 'maths': {
      const tex = inertMaths(token.content)
      return tex ? { kind: 'maths', value: `$${tex}$` } : code(token.markup, place)
    }
    // Escapes and entities stay as written, unless they could spell something that `escape` has to see.
    case 'text_special': return /^[<%[\]()`$#^\\|.:]/.test(token.content) ? text(token.content) : markup(token.markup)
    default: return text(token.content)
  }
}

function toPieces(tokens: Token[], place: Place, context: Context): Piece[] {
  const groups: Piece[][] = []
  let open: { token: Token, index: number } | undefined
  tokens.forEach((token, index) => {
    if (open) {
      if (token.type !== 'link_close' || token.level !== open.token.level) return
      groups.push(link(open.token, tokens.slice(open.index + 1, index), place, context))
      open = undefined
    } else if (token.type === 'link_open') open = { token, index }
    else groups.push(token.type === 'image' ? link(token, token.children ?? [], place, context) : [toPiece(token, place)])
  })
  return groups.flat()
}

/** The inside of a paragraph, heading or table cell. */
export const safeInline = (source: string, place: Place, context: Context): string =>
  join(toPieces(parseInline(source, context), place, context), place)

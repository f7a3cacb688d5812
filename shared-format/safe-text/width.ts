import { eastAsianWidth } from 'get-east-asian-width'
import { onFirstUse } from '../first-use.ts'

const segmenter = onFirstUse(() => new Intl.Segmenter('en', { granularity: 'grapheme' }))

// Segmenting is slow, and in Latin, Greek, Cyrillic and CJK text without marks each code unit is a grapheme.
const MAY_COMBINE = /[^\t\n -\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u2100-\u2bff\u3000-\u3029\u3041-\u3096\u30a0-\u9fff\uac00-\ud7a3\uff01-\uff9d]/
const EMOJI = /\p{Emoji_Presentation}|\p{Emoji}\ufe0f/u
const INVISIBLE = /^[\p{M}\p{Cf}\p{Cc}]+$/u

function* segmented(text: string): Generator<string> {
  // The segmenter's cost for each step grows with the length of its input, so it gets short pieces.
  for (let start = 0; start < text.length;) {
    const piece = text.slice(start, start + 128)
    const found = MAY_COMBINE.test(piece) ? Array.from(segmenter().segment(piece), part => part.segment) : piece.split('')
    if (start + piece.length < text.length) found.length = Math.max(1, found.length - 2)
    for (const grapheme of found) start += grapheme.length
    yield* found
  }
}

/** A long text goes piece by piece whatever it holds, since callers mostly want only its start. */
export const graphemes = (text: string): Iterable<string> => (text.length > 4096 || MAY_COMBINE.test(text) ? segmented(text) : text)

/** Where the grapheme that holds `index` starts. */
export function graphemeStart(text: string, index: number): number {
  if (index >= text.length || !MAY_COMBINE.test(text.slice(Math.max(0, index - 1), index + 1))) return index
  const from = Math.max(0, index - 256)
  return from + (segmenter().segment(text.slice(from, index + 2)).containing(index - from)?.index ?? 0)
}

function graphemeWidth(grapheme: string): number {
  const code = grapheme.codePointAt(0) ?? 0
  if (grapheme.length === 1 && code >= 0x20 && code < 0x7f) return 1
  if (eastAsianWidth(code) === 2 || EMOJI.test(grapheme)) return 2
  return INVISIBLE.test(grapheme) ? 0 : 1
}

/** Columns on screen: CJK and emoji take two. */
export function displayWidth(text: string): number {
  if (!/[^ -~]/.test(text)) return text.length
  let width = 0
  for (const grapheme of graphemes(text)) width += graphemeWidth(grapheme)
  return width
}

/** `text` in at most `max` columns, ending in `…` if it was cut here or `more` of it exists. */
export function fit(text: string, max: number, more: boolean): string {
  if (max < 1) return ''
  if (!more && text.length * 2 <= max) return text
  let width = 0
  let end = 0
  for (const grapheme of graphemes(text)) {
    width += graphemeWidth(grapheme)
    if (width > max) break
    if (width <= max - 1) end += grapheme.length
  }
  if (width <= max && !more) return text
  // Between words where one ends nearby.
  const midWord = /^[a-z]/.test(text.slice(end, end + 1)) && end > 24 ? / [A-Za-z]{1,12}$/.exec(text.slice(end - 13, end)) : undefined
  return text.slice(0, end - (midWord?.[0].length ?? 0)).trimEnd() + '…'
}

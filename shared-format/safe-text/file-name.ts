import { plainLine } from './line.ts'
import { graphemes } from './width.ts'

const MAX_LENGTH = 48
/** For a workspace's folder or a machine, which share a path with titles. It keeps the longest within 160 characters, for Windows. */
export const SHORT_NAME = 24
const MAX_BYTES = 120
/** A cut moves back to a space that is at most this far away. */
const NEAR = 12

const SUBSTITUTES: Record<string, string> = {
  '#': '♯', '^': 'ˆ', '[': '(', ']': ')', '<': '‹', '>': '›', '"': "'", '`': "'", '*': '∗', '?': '？', '%': '％', '$': '＄',
}
const RESERVED = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i

const byteLength = (text: string): number => new TextEncoder().encode(text).length

function shorten(name: string, limit: number): string {
  if (name.length < limit && (name.length * 3 < MAX_BYTES || byteLength(name) < MAX_BYTES)) return name
  let kept = ''
  for (const grapheme of graphemes(name)) {
    // One place is left for the mark that a reserved name gets.
    const room = RESERVED.test(name) ? 1 : 0
    if (kept.length + grapheme.length + room > limit || byteLength(kept + grapheme) + room > MAX_BYTES) {
      const space = (kept + grapheme).lastIndexOf(' ')
      return space > 0 && kept.length - space <= NEAR ? kept.slice(0, space) : kept
    }
    kept += grapheme
  }
  return kept
}

function stem(title: string, limit: number): string {
  const legal = plainLine(title, MAX_LENGTH * 8)
    // Before the substitutions too, since it turns some characters into ones that they look for.
    .normalize('NFC')
    .replace(/(?!\u200c|\u200d|[\u{e0020}-\u{e007f}])[\p{Cf}\p{Cn}]/gu, '')
    .replace(/[#^[\]<>"`*?%$]/g, char => SUBSTITUTES[char] ?? char)
    .replace(/: /g, ' - ')
    .replace(/[:/\\|]+/g, '-')
    .replace(/ {2,}/g, ' ')
    .replace(/^[\p{M}\p{Cf}. ~-]+/u, '')
    .normalize('NFC')
  const name = shorten(legal, limit)
    .replace(/[. ,-]+$/, '')
    // A link to `a.md` would open `a`, and sync tools skip or claim the other endings.
    .replace(/\.(md|canvas|base|excalidraw|tmp|nosync|icloud)$/i, '-$1')
  return RESERVED.test(name) ? `_${name}` : name
}

/** A readable file name without extension that is legal on every system and that Obsidian can link to. */
export const fileName = (title: string, fallback: string, limit = MAX_LENGTH): string => stem(title, limit) || stem(fallback, limit) || '_'

/** Equal for paths that are one file on a disk that ignores case or normalises Unicode. */
export const nameKey = (path: string): string =>
  path.replace(/\p{Cf}/gu, '').normalize('NFD').toLowerCase().toUpperCase().toLowerCase().normalize('NFC')

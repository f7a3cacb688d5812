import { displayWidth } from '../safe-text/line.ts'

// Pixels, for Obsidian's default theme: 16 px text at line height 1.5.
const COLUMN = 8.2
const LINE = 24
const PARAGRAPH_GAP = 16
const PADDING_X = 52
const PADDING_Y = 44
const INDENT = 32
const BOLD = 1.06
const HEADING_SCALES = [1.8, 1.6, 1.42, 1.27, 1.13, 1]

/** The height that shows all of `markdown` in a card of this width, with a little slack: a card never grows by itself. */
export function cardHeight(markdown: string, width: number): number {
  let height = 0
  let gap = 0
  for (const line of markdown.split('\n')) {
    if (!line.trim()) {
      gap = height && PARAGRAPH_GAP
      continue
    }
    const [lead = '', heading, spaces = '', bullet] = /^(?:(#{1,6}) +|([ \t]*)([-*+] +|\d+[.)] +|> ?))?/.exec(line) ?? []
    const scale = heading ? (HEADING_SCALES[heading.length - 1] ?? 1) : 1
    const indent = bullet ? INDENT * (1 + Math.floor(spaces.length / 2)) : 0
    const column = COLUMN * scale * (heading || line.includes('**') ? BOLD : 1)
    const columns = Math.max(2, Math.floor((width - PADDING_X - indent) / column))
    height += (heading && height ? PARAGRAPH_GAP : gap) + countRows(visible(line.slice(lead.length)), columns) * LINE * scale
    gap = heading ? PARAGRAPH_GAP : 0
  }
  return Math.ceil((Math.max(height, LINE) + PADDING_Y) / 10) * 10
}

const MARKUP = /\\([!-/:-@[-`{-~])|\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|\[([^[\]]*)\]\([^()\s]*\)|(&)#?\w+;|\*\*|==|~~|`/g

function visible(line: string): string {
  return line.replace(MARKUP, '$1$2$3$4')
}

/** A row may break after a space and around a CJK character, and inside a word only if that is longer than a row. */
function countRows(text: string, columns: number): number {
  if (text.length * 2 <= columns) return 1
  let rows = 1
  let used = 0
  for (const word of text.match(/[^ \u2e80-\u{10ffff}]+|[^]/gu) ?? []) {
    const width = /^[ -~]+$/.test(word) ? word.length : displayWidth(word)
    if (word !== ' ' && used + width > columns) {
      rows += Math.ceil(width / columns) - (used === 0 ? 1 : 0)
      used = width % columns || columns
    } else used += width
  }
  return rows
}

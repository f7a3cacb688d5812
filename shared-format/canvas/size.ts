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

/** From here up nearly every character is wide, emoji included, and a row may break around it. */
const CJK_START = 0x2e80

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
  for (let at = 0; at < text.length; ) {
    let end = at
    let ascii = true
    for (let unit = text.charCodeAt(end); unit > 0x20 && unit < CJK_START; unit = text.charCodeAt(++end)) ascii &&= unit < 0x80
    const isWord = end > at
    const width = isWord ? (ascii ? end - at : displayWidth(text.slice(at, end))) : text.charCodeAt(at) < CJK_START ? 1 : 2
    if (text[at] !== ' ' && used + width > columns) {
      rows += Math.ceil(width / columns) - (used === 0 ? 1 : 0)
      used = width % columns || columns
    } else used += width
    at = isWord ? end : at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1)
  }
  return rows
}

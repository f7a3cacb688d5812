import { hash } from '../hash.ts'

export type Style = 'paragraph' | 'item' | 'node'

export interface Block {
  /** Matches `[a-z0-9-]+`. */
  id: string
  text: string
  /** A `paragraph` (the default) has its marker above it, an `item` at the end of its first line; a Mermaid `node` has none. */
  style?: Style
}

export interface SummedBlock extends Block {
  sum: string
}

/** A stretch of a file: one block, and whatever the user wrote between it and the next. */
export interface Piece {
  /** Empty for text that is only the user's. */
  id: string
  style: Style
  /** Without the marker, and without the line ends that follow. */
  text: string
  /** The checksum in the marker. Empty where there is no marker. */
  sum: string
  /** What the user typed after an item's marker. It stays there, since a `^block-id` must end its line. */
  suffix?: string
  /** The line ends that follow on disk. They hold for as long as the same piece comes next. */
  gap?: { text: string; before: Piece | undefined }
}

const MARKER = /<!-- grove:([a-z0-9-]+) ([a-z0-9]+) -->/
const NODE = /^[ \t]*(?:(g[0-9a-f]{16})(?!\w)|%% grove:([a-z0-9-]+))/

export const shortHash = (length: number, ...parts: string[]): string =>
  parseInt(hash(...parts).slice(0, 12), 16).toString(36).padStart(length, '0').slice(-length)

/** Starts every checksum in a document, which tells its blocks from ones pasted in from another. */
export const documentTag = (documentId: string): string => shortHash(2, documentId)

export const checksum = (documentId: string, text: string): string => documentTag(documentId) + shortHash(5, documentId, text)

export const firstLine = (text: string): string => text.split('\n', 1)[0] ?? ''

export const endsDiagram = (block: Block): boolean => block.style === 'node' && block.text.startsWith('%% grove:')

export function pieceOf({ id, text, sum, style = 'paragraph' }: SummedBlock): Piece {
  return { id, style, text, sum: style === 'node' ? '' : sum }
}

/** The first piece is whatever precedes the first block. Markers count inside fences too: a fence may have been left open. */
export function readPieces(body: string, documentId: string, withNodes: boolean): Piece[] {
  const tag = documentTag(documentId)
  let open: { piece: Piece; lines: string[] } = { piece: { id: '', style: 'paragraph', text: '', sum: '' }, lines: [] }
  const pieces = [open.piece]
  const close = (before: Piece | undefined): void => {
    const { piece, lines } = open
    const length = lines.length
    while (lines.at(-1) === '') lines.pop()
    piece.text = lines.join('\n')
    const ends = length - lines.length + (lines.length > 0 || piece.sum ? 1 : 0) - (before ? 0 : 1)
    piece.gap = { text: '\n'.repeat(ends), before }
  }
  for (const line of body.split('\n')) {
    const start = readStart(line, tag, withNodes)
    if (!start) {
      open.lines.push(line)
      continue
    }
    close(start)
    open = { piece: start, lines: start.style === 'paragraph' ? [] : [start.text] }
    pieces.push(start)
  }
  close(undefined)
  return pieces
}

function readStart(line: string, tag: string, withNodes: boolean): Piece | undefined {
  const marker = MARKER.exec(line)
  if (marker?.[2]?.startsWith(tag)) {
    const [whole, id = '', sum = ''] = marker
    if (line.trimEnd() === whole) return { id, style: 'paragraph', text: '', sum }
    const suffix = line.slice(marker.index + whole.length)
    return { id, style: 'item', text: line.slice(0, marker.index).replace(/ $/, '') + suffix, sum, suffix }
  }
  const node = withNodes ? NODE.exec(line) : null
  return node ? { id: node[1] ?? node[2] ?? '', style: 'node', text: line, sum: '' } : undefined
}

export function writePieces(pieces: readonly Piece[]): string {
  return pieces.map((piece, i) => withMarker(piece) + gapBetween(piece, pieces[i + 1])).join('')
}

export function gapBetween(piece: Piece, next: Piece | undefined): string {
  if (!piece.text && !piece.sum) return piece.gap && piece.gap.before === next ? piece.gap.text : ''
  if (piece.gap?.text && piece.gap.before === next) return piece.gap.text
  if (!next) return piece.gap && !piece.gap.before ? '' : '\n'
  const inList = next.style === 'item' && piece.style === 'item' && !piece.text.includes('\n\n')
  return inList || next.style === 'node' ? '\n' : '\n\n'
}

function withMarker({ id, style, text, sum, suffix = '' }: Piece): string {
  if (!sum) return text
  const marker = `<!-- grove:${id} ${sum} -->`
  if (style === 'paragraph') return text ? `${marker}\n${text}` : marker
  const line = firstLine(text)
  const at = line.length - (line.endsWith(suffix) ? suffix.length : 0)
  return at === 0 ? marker + text : `${text.slice(0, at)} ${marker}${text.slice(at)}`
}

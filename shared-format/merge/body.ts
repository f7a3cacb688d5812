import { arrange, movedIds } from './arrange.ts'
import { type Piece, type SummedBlock, checksum, endsDiagram, firstLine, readPieces, writePieces } from './blocks.ts'
import { absorb, claimUnmarked, disownCopies, indexOfLines } from './claim.ts'
import { type MarkdownBase, type Revision, type Stamp, inferDeleted, shapeOf } from './revisions.ts'
import { findAncestor, mergeText, reviseText } from './text.ts'

/** What is known about where the text on disk came from. */
export interface Origin {
  base: MarkdownBase | undefined
  stamp: Stamp | undefined
  /** What Grove had generated for that text, or else the nearest thing that it remembers. */
  revision: Revision | undefined
  exact: boolean
}

interface MergedBody {
  body: string
  deleted: string[]
  /** Blocks that Grove has dropped and the user has edited. */
  kept: string[]
}

export function mergeBody(documentId: string, blocks: SummedBlock[], disk: string, origin: Origin): MergedBody {
  const { base, stamp, revision } = origin
  const next = new Map(blocks.map(block => [block.id, block]))
  const stored = new Map(base?.blocks.map(block => [block.id, block]))
  const remembered = (id: string): string[] => [revision?.blocks.get(id), stored.get(id)].flatMap(block => block?.text ?? [])
  const wordings = (id: string): string[] =>
    origin.exact && !revision?.blocks.has(id) ? [] : [...remembered(id), next.get(id)?.text ?? '']

  const withNodes = [...blocks, ...stored.values()].some(block => block.style === 'node')
  const owned = disownCopies(readPieces(disk, documentId, withNodes), base?.blocks ?? blocks)
  const found = claimUnmarked(owned.pieces, blocks, wordings)
  const before = owned.copies ? writePieces(found) : disk
  const present = found.slice(1)
  const deleted = findDeleted(present, blocks, origin)

  // If the stamp still describes the file, the user has reordered nothing and edited no node, whatever the base knows.
  const lineSum = (piece: Piece): string => checksum(documentId, firstLine(piece.text))
  const pristine = stamp?.shape === shapeOf(present.map(piece => ({ id: piece.id, sum: piece.sum || lineSum(piece) })))
  const moved = movedIds(pristine ? present : (base?.blocks ?? []), blocks)
  if (!pristine && base) {
    for (const id of movedIds(base.blocks, present)) moved.delete(id)
    for (const { id } of blocks) if (origin.exact && !stored.has(id)) moved.add(id)
  }

  /** The generated text of a piece that has no checksum to tell it by. */
  const unmarkedAncestor = (piece: Piece): string | undefined => {
    if (endsDiagram(piece)) return `%% grove:${piece.id}\n\`\`\``
    if (pristine && piece.style === 'node') return firstLine(piece.text)
    const known = [next.get(piece.id)?.text ?? [], remembered(piece.id)].flat()
    return known.find(text => indexOfLines(piece.text, text) === 0) ?? (origin.exact ? known[next.has(piece.id) ? 1 : 0] : undefined)
  }

  const pieces = found.slice(0, 1)
  for (const piece of present) {
    const block = next.get(piece.id)
    const isAncestor = (text: string): boolean => checksum(documentId, text) === piece.sum
    if (!block) {
      const ancestor = piece.sum ? findAncestor(piece.text, remembered(piece.id), isAncestor) : unmarkedAncestor(piece)
      const rest = ancestor === undefined ? undefined : without(piece.text, ancestor)
      const host = pieces.at(-1)
      if (host && rest !== undefined) {
        absorb(host, piece, rest)
        continue
      }
    } else if (piece.sum) {
      if (piece.sum !== block.sum) update(piece, block, reviseText(piece.text, block.text, remembered(piece.id), isAncestor))
    } else {
      const ancestor = unmarkedAncestor(piece) ?? block.text
      if (ancestor !== block.text) update(piece, block, mergeText(ancestor, piece.text, block.text))
    }
    pieces.push(piece)
  }

  const kept = pieces.slice(1).flatMap(piece => (next.has(piece.id) ? [] : piece.id))
  const body = writePieces(arrange(pieces, blocks, moved, deleted))
  // Copies lose their markers only in a write that happens anyway.
  return { body: body === before ? disk : body, deleted: [...deleted], kept }
}

function update(piece: Piece, { sum, style = 'paragraph' }: SummedBlock, text: string): void {
  Object.assign(piece, { text, style, sum: style === 'node' ? '' : sum })
}

/** What the user wrote above and below `generated`; undefined if they changed the text itself. */
function without(text: string, generated: string): string | undefined {
  const at = indexOfLines(text, generated)
  if (at < 0) return undefined
  return (text.slice(0, at) + text.slice(at + generated.length + 1)).replace(/^\n+|(?<!\n)\n+$/g, '')
}

/** An absent block was deleted only if this version of the file ever had it. Otherwise it is new, or a stale save lost it. */
function findDeleted(pieces: Piece[], blocks: SummedBlock[], { base, stamp, revision, exact }: Origin): Set<string> {
  const present = new Set(pieces.map(piece => piece.id))
  const absent = blocks.flatMap(({ id }) => (present.has(id) ? [] : id))
  const inferred = stamp && !exact ? inferDeleted(stamp, [...present], absent) : undefined
  const earlier = base?.deleted.filter(id => !present.has(id)) ?? []
  return new Set([...earlier, ...(inferred ?? absent.filter(id => revision?.blocks.has(id)))])
}

import { type Piece, type SummedBlock, endsDiagram, pieceOf } from './blocks.ts'

/** The ids in `now` that changed place since `before`: all that are outside a longest run in the same order. */
export function movedIds(before: readonly { id: string }[], now: readonly { id: string }[]): Set<string> {
  interface Run { id: string; position: number; previous: Run | undefined }
  const positions = new Map(before.map(({ id }, i) => [id, i]))
  const moved = new Set<string>()
  const runs: Run[] = []
  for (const { id } of now) {
    const position = positions.get(id)
    if (position === undefined) continue
    moved.add(id)
    let [low, high] = [0, runs.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((runs[middle]?.position ?? 0) < position) low = middle + 1
      else high = middle
    }
    runs[low] = { id, position, previous: runs[low - 1] }
  }
  for (let run = runs.at(-1); run; run = run.previous) moved.delete(run.id)
  return moved
}

/**
 * Puts each block that is new, or in `moved`, after the block that precedes it in `blocks`. Other pieces keep their order.
 * New nodes of a diagram that the user deleted are added to `deleted`, since they have no fence to go in.
 */
export function arrange(pieces: Piece[], blocks: readonly SummedBlock[], moved: ReadonlySet<string>, deleted: Set<string>): Piece[] {
  const byId = new Map(pieces.map(piece => [piece.id, piece]))
  const staying = new Set(pieces.filter(piece => !moved.has(piece.id)))
  const lastStaying = blocks.findLastIndex(({ id }) => byId.has(id) && !moved.has(id))
  const [top] = pieces
  const end = [...staying].at(-1)
  if (!top || !end) return pieces

  const followers = new Map<Piece, Piece[]>()
  const placed = new Set<Piece>()
  let anchor = top
  let previous: { piece: Piece; block?: SummedBlock } = { piece: top }
  let inFence = false
  for (const [i, block] of blocks.entries()) {
    const found = byId.get(block.id)
    const piece = found ?? (deleted.has(block.id) ? undefined : pieceOf(block))
    if (block.style !== 'node') inFence = Boolean(piece)
    if (!piece) continue
    if (staying.has(piece)) {
      anchor = piece
      inFence = true
    } else if (block.style === 'node' && !inFence) {
      if (found) staying.add(found)
      else deleted.add(block.id)
      continue
    } else {
      // A new turn ends the file, even if the user has moved the turn before it.
      if (i > lastStaying && piece.style === 'paragraph') anchor = end
      if (piece.style === 'item') joinList(piece, previous.piece, previous.block)
      if (!followers.get(anchor)?.push(piece)) followers.set(anchor, [piece])
      placed.add(piece)
    }
    if (endsDiagram(block)) inFence = false
    previous = { piece, block }
  }
  const arranged = pieces.filter(piece => !placed.has(piece)).flatMap(piece => [piece, ...(followers.get(piece) ?? [])])
  closeFences(arranged.slice(0, arranged.findLastIndex(piece => placed.has(piece)) + 1), blocks)
  return arranged
}

const indentOf = (line: string): number => (/^[ \t]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length

/** A nested item must directly follow its list, and be at most one level deeper, or Markdown reads it as plain text. */
function joinList(item: Piece, previous: Piece, planned: SummedBlock | undefined): void {
  const wanted = indentOf(item.text)
  const [actual, expected] = previous.style === 'item' ? [indentOf(previous.text), indentOf(planned?.text ?? '')] : [-2, -2]
  if (wanted > actual + 5 || (actual < expected && wanted > actual)) {
    const surplus = wanted - actual - (wanted > expected ? 2 : 0)
    item.text = item.text.replace(/^[ \t]+/gm, indent => ' '.repeat(Math.max(0, indentOf(indent) - surplus)))
  }
  if (previous.style !== 'item') return
  const lines = previous.text.split('\n')
  const own = planned?.text.split('\n').length ?? 1
  let cut = lines.findIndex((line, i) => i >= own && line.trim() !== '' && indentOf(line) < indentOf(item.text))
  if (cut < 0) return
  while (lines[cut - 1] === '') cut--
  item.text += `\n${lines.slice(cut).join('\n')}`
  item.gap = previous.gap
  previous.text = lines.slice(0, cut).join('\n')
  previous.gap = undefined
}

/** A fence that the user left open would swallow what Grove adds after it. */
function closeFences(pieces: Piece[], blocks: readonly SummedBlock[]): void {
  const generated = new Map(blocks.map(block => [block.id, block.text]))
  pieces.forEach((piece, i) => {
    const next = pieces[i + 1]
    const text = generated.get(piece.id)
    if (!next || next.style === 'node' || (piece.style !== 'node' && piece.text === text)) return
    const inDiagram = piece.style === 'node' && text !== undefined
    const fence = openFence(piece.text, inDiagram ? '```' : '')
    // Generated text is balanced. If it does not look so, it is beyond this scan and is best left alone.
    if (fence && (inDiagram || !openFence(text ?? '', ''))) piece.text += `\n${fence}`
  })
}

/** The line that would close the fence that is open at the end of `text`, or an empty string. */
function openFence(text: string, initial: string): string {
  let open = initial
  for (const [, lead = '', fence = '', rest = ''] of text.matchAll(/^([ \t]*(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = fence.startsWith('`') && rest.includes('`') ? '' : ' '.repeat(lead.length) + fence
    else if (fence.startsWith(open.trim()) && !(lead + rest).trim()) open = ''
  }
  return open
}

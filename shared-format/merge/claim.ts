import { type Piece, type SummedBlock, endsDiagram, gapBetween } from './blocks.ts'

/** Makes `piece` part of the user's text under `host`. */
export function absorb(host: Piece, piece: Piece, text: string): void {
  if (text) host.text += (host.text && gapBetween(host, piece)) + text
  host.gap = text ? piece.gap : undefined
}

/** Cuts `host` at the line that starts at `at`, and gives the second half to block `id`. */
function split(host: Piece, at: number, { id, style = 'paragraph' }: SummedBlock): Piece {
  const piece = { id, style, text: host.text.slice(at), sum: '', gap: host.gap }
  let end = at
  while (host.text[end - 1] === '\n') end--
  host.gap = { text: host.text.slice(end, at) + (end === 0 && host.sum ? '\n' : ''), before: piece }
  host.text = host.text.slice(0, end)
  return piece
}

/** Of several pieces with one id, the one that sits where Grove put it is the block. The others are the user's copies. */
export function disownCopies(pieces: Piece[], order: readonly SummedBlock[]): { pieces: Piece[]; copies: boolean } {
  if (new Set(pieces.map(piece => piece.id)).size === pieces.length) return { pieces, copies: false }
  const position = new Map(order.map((block, i) => [block.id, i]))
  const best = new Map<string, { piece: Piece; score: number }>()
  pieces.forEach((piece, i) => {
    const at = position.get(piece.id) ?? NaN
    const fits = (step: number): number => Number((pieces[i + step]?.id ?? '') === (order[at + step]?.id ?? ''))
    const score = fits(-1) + fits(1)
    if (score > (best.get(piece.id)?.score ?? -1)) best.set(piece.id, { piece, score })
  })
  const owned: Piece[] = []
  for (const piece of pieces) {
    const host = owned.at(-1)
    if (!host || best.get(piece.id)?.piece === piece) owned.push(piece)
    else absorb(host, piece, piece.text)
  }
  return { pieces: owned, copies: true }
}

/** Finds blocks that lost only their marker, under the block before them. `wordings` gives what each may read like. */
export function claimUnmarked(pieces: Piece[], blocks: readonly SummedBlock[], wordings: (id: string) => string[]): Piece[] {
  const byId = new Map(pieces.map(piece => [piece.id, piece]))
  const followers = new Map<Piece, Piece>()
  let host = pieces[0]
  for (const block of blocks) {
    if (host && !byId.has(block.id)) {
      const at = endsDiagram(block) ? fenceIn(host) : wordingIn(host, wordings(host.id), wordings(block.id))
      if (at < 0) continue
      const piece = split(host, at, block)
      followers.set(host, piece)
      host = piece
    } else host = byId.get(block.id)
  }
  return pieces.flatMap(first => {
    const run = [first]
    for (let piece = followers.get(first); piece; piece = followers.get(piece)) run.push(piece)
    return run
  })
}

function fenceIn(host: Piece): number {
  return host.style === 'node' && !host.text.includes('%% grove:') ? host.text.search(/^```[ \t]*$/m) : -1
}

function wordingIn(host: Piece, own: string[], wanted: string[]): number {
  const intact = own.find(text => host.text.startsWith(text))
  for (const text of wanted) {
    if (!text || (intact === undefined && own.some(other => other.includes(text)))) continue
    const at = indexOfLines(host.text, text, intact?.length ?? Number(host.id !== ''))
    if (at >= 0) return at
  }
  return -1
}

/** Where `lines` occurs in `text` as whole lines, or -1. */
export function indexOfLines(text: string, lines: string, from = 0): number {
  if (!lines) return 0
  for (let at = text.indexOf(lines, from); at >= 0; at = text.indexOf(lines, at + 1)) {
    if ((text[at - 1] ?? '\n') === '\n' && (text[at + lines.length] ?? '\n') === '\n') return at
  }
  return -1
}

import { isRecord } from '../../shared-format/merge/json.ts'
import { type Spot, toSpot } from '../actions/spot.ts'

export type Card = Record<string, unknown>

/** A canvas as JSON Canvas has it. Anyone may have written it, so no field is trusted. */
export interface Board {
  nodes: Card[]
  edges: Record<string, unknown>[]
}

/** The branch or turn that one of Grove's cards, or a copy of one, stands for. */
export const spotOf = (card: Card | undefined): Spot | undefined => (isRecord(card?.grove) ? toSpot(card.grove.session, card.grove.turn) : undefined)

/** A copy keeps Grove's mark under a new id, and is the user's. */
export const isGroves = (card: Card): boolean => isRecord(card.grove) && card.grove.card === card.id

export const cardOf = ({ nodes }: Board, id: unknown): Card | undefined => nodes.find(node => node.id === id)

/** The cards with an arrow to this one, in reading order. A line with no head, or two, counts from either end. */
function pointingAt(board: Board, id: unknown): Card[] {
  const ids = new Set(board.edges.flatMap(({ fromNode, toNode, fromEnd, toEnd }) => {
    const [headAtStart, headAtEnd] = [fromEnd === 'arrow', toEnd !== 'none']
    if (toNode === id && (headAtEnd || !headAtStart)) return [fromNode]
    return fromNode === id && (headAtStart || !headAtEnd) ? [toNode] : []
  }))
  return board.nodes.filter(node => node.id !== id && ids.has(node.id)).sort((a, b) => Number(a.y) - Number(b.y) || Number(a.x) - Number(b.x))
}

export interface Question {
  text: string
  /** The different turns that point at it. It can be asked if there is just one. */
  from: Spot[]
  /** Whatever else points at it. */
  context: Card[]
}

/** Nothing unless `id` is a text card of the user's. */
export function questionOn(board: Board, id: string): Question | undefined {
  const card = cardOf(board, id)
  if (!card || isGroves(card) || card.type !== 'text' || typeof card.text !== 'string') return undefined
  const sources = pointingAt(board, id)
  // A copy of a turn stands in for it, unless a real one points here too.
  const originals = sources.filter(source => isGroves(source) && spotOf(source))
  const turns = originals.length > 0 ? originals : sources.filter(spotOf)
  const from = new Map(turns.flatMap(source => spotOf(source) ?? []).map(spot => [`${spot.sessionId} ${spot.turn}`, spot]))
  return { text: card.text.trim(), from: [...from.values()], context: sources.filter(source => !turns.includes(source)) }
}

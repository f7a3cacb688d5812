import * as z from 'zod'
import type { CanvasEdge, CanvasFile, CanvasNode } from '../canvas/file.ts'
import type { CanvasPlan, PlannedEdge } from '../canvas/plan.ts'
import { hash } from '../hash.ts'
import { isRecord } from './json.ts'

/** The top-level `grove` key. An id that is listed but absent was deleted; one that is not listed never reached this version. */
export const fileMark = z.object({ id: z.string(), ids: z.array(z.string()) })

/** A card's `grove` key: what Grove gave the card, so that the user's changes show even with no base. */
export const cardMark = z.object({
  canvas: z.string(),
  /** A copy of a card has another id than the one in its mark. */
  card: z.string(),
  sum: z.string(),
  /** x, y, width and height. */
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  color: z.string().optional(),
})
export type CardMark = z.infer<typeof cardMark>

/** A stored format: a change of shape needs a new `v`. */
export interface CanvasBase {
  v: 'canvas-1'
  id: string
  plan: CanvasPlan
  /** Grove's cards that are in the file, oldest first. */
  cards: StoredCard[]
  /** Grove's edges that are in the file. */
  edges: string[]
  /** Cards and edges that the user deleted. */
  deleted: string[]
  /** Cards that were put back on a guess, because the file had lost its list. If they go again, the user means it. */
  guessed: string[]
  /** Earlier texts of cards, newest first, for merging a stale save. */
  history: [id: string, text: string][]
}

export interface StoredCard extends Omit<CardMark, 'canvas'> {
  /** Where it was last seen, if the user had moved it. */
  at?: [x: number, y: number]
}

/** One of Grove's cards on disk. */
export interface Card {
  node: CanvasNode
  mark: CardMark
}

export interface Survey {
  cards: Map<string, Card>
  /** Grove's edges on disk, and whether the user changed each. */
  edges: Map<string, { edge: CanvasEdge; edited: boolean }>
  deleted: Set<string>
  guessed: string[]
  touched: Set<string>
}

export const EDGE_FIELDS = ['fromNode', 'fromSide', 'toNode', 'toSide', 'color', 'label'] as const
const EDGE_KEYS = new Set(['id', 'grove', 'fromEnd', 'toEnd', ...EDGE_FIELDS])
const CARD_KEYS = new Set(['id', 'grove', 'type', 'text', 'x', 'y', 'width', 'height', 'color'])

export const textSum = (text: string): string => hash(text).slice(0, 8)
export const edgeSum = (edge: CanvasEdge | PlannedEdge): string => textSum(JSON.stringify([edge.id, ...EDGE_FIELDS.map(key => edge[key])]))
export const isMoved = ({ node, mark }: Card): boolean => node.x !== mark.box[0] || node.y !== mark.box[1]
export const isResized = ({ node, mark }: Card): boolean => node.width !== mark.box[2] || node.height !== mark.box[3]

export function markOn(node: CanvasNode): CardMark | undefined {
  const mark = node.grove === undefined ? undefined : cardMark.safeParse(node.grove).data
  return mark?.card === node.id ? mark : undefined
}

/** Some plugins put empty defaults on everything that they save, and those are nobody's work. */
function hasForeignData(item: Record<string, unknown>, own: ReadonlySet<string>): boolean {
  return Object.keys(item).some(key => !own.has(key) && item[key] && !['{}', '[]'].includes(JSON.stringify(item[key])))
}

function isTouched(card: Card): boolean {
  const { node, mark } = card
  const edited = node.type !== 'text' || typeof node.text !== 'string' || textSum(node.text) !== mark.sum
  return edited || isMoved(card) || isResized(card) || node.color !== mark.color || hasForeignData(node, CARD_KEYS)
}

/** Works out what in `file` is Grove's, and what the user did to it. */
export function survey(id: string, file: CanvasFile, base: CanvasBase | undefined): Survey {
  const stored = new Map(base?.cards.map(card => [card.card, card]))
  const cards = new Map<string, Card>()
  for (const node of file.nodes) {
    const mark = markOn(node) ?? recallMark(id, node, stored.get(node.id), base)
    if (mark?.canvas === id && !cards.has(node.id)) cards.set(node.id, { node, mark })
  }
  const touched = new Set([...cards].flatMap(([cardId, card]) => (isTouched(card) ? cardId : [])))

  const list = fileMark.safeParse(file.grove).data
  const listed = list?.id === id ? list.ids : undefined
  const planned = new Map(base?.plan.edges.map(edge => [edge.id, edge]))
  const known = new Set([...(listed ?? []), ...(base?.edges ?? [])])
  const edges: Survey['edges'] = new Map()
  for (const edge of file.edges) {
    const last = planned.get(edge.id)
    const sum = isRecord(edge.grove) ? edge.grove.sum : last && edgeSum(last)
    const restyled = (edge.fromEnd ?? 'none') !== 'none' || (edge.toEnd ?? 'arrow') !== 'arrow' || hasForeignData(edge, EDGE_KEYS)
    const edited = restyled || sum !== edgeSum(edge)
    if (!edited || known.has(edge.id)) edges.set(edge.id, { edge, edited })
    if (edited) for (const end of [edge.fromNode, edge.toNode]) if (cards.has(end)) touched.add(end)
  }

  const present = new Set([...file.nodes, ...file.edges].map(item => item.id))
  const { delivered, guessed } = listed ? { delivered: listed, guessed: base?.guessed ?? [] } : guessDelivered(present, base)
  const deleted = new Set([...(base?.deleted ?? []), ...delivered].filter(item => !present.has(item)))
  const edgeIds = new Set([...planned.keys(), ...(base?.edges ?? [])])
  for (const item of deleted) if (!edgeIds.has(item)) touched.add(item)
  return { cards, edges, deleted, guessed, touched }
}

/** The mark of a card that has lost it. */
function recallMark(canvas: string, node: CanvasNode, stored: StoredCard | undefined, base: CanvasBase | undefined): CardMark | undefined {
  if (!stored) return undefined
  const stale = base?.history.find(([id, text]) => id === node.id && text === node.text)
  const { card, sum, box, color } = stored
  if (!stale) return { canvas, card, sum, box, color }
  return { canvas, card, sum: textSum(stale[1]), box: [box[0], box[1], box[2], node.height], color }
}

/** With no list, a file that lacks just the newest cards is taken for a stale save, but only once. */
function guessDelivered(present: ReadonlySet<string>, base: CanvasBase | undefined): { delivered: string[]; guessed: string[] } {
  if (!base) return { delivered: [], guessed: [] }
  const ids = base.cards.map(({ card }) => card)
  const newest = new Set(ids.slice(ids.findLastIndex(id => present.has(id)) + 1))
  for (const id of base.guessed) newest.delete(id)
  const guessed = [...base.guessed, ...newest]
  for (const edge of base.plan.edges) if (newest.has(edge.fromNode) || newest.has(edge.toNode)) newest.add(edge.id)
  return { delivered: [...ids, ...base.edges].filter(id => !newest.has(id)), guessed }
}

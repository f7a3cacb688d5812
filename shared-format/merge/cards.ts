import type { CanvasNode } from '../canvas/file.ts'
import { Placer } from '../canvas/place.ts'
import type { PlannedCard } from '../canvas/plan.ts'
import { cardHeight } from '../canvas/size.ts'
import { type Rect, Space } from '../canvas/space.ts'
import { type CanvasBase, type Card, type CardMark, type Survey, isResized, textSum } from './canvas-state.ts'
import { isRecord } from './json.ts'
import { reviseText } from './text.ts'

const heightOf = (planned: PlannedCard, text: string, width: number): number => Math.max(planned.minHeight ?? 0, cardHeight(text, width))

/** Returns the nodes of the merged file, and Grove's cards among them. `disk` is left as it is. */
export function mergeCards(
  id: string, plan: PlannedCard[], disk: CanvasNode[], found: Survey, base: CanvasBase | undefined,
): { nodes: CanvasNode[]; cards: Map<string, Card> } {
  const wanted = new Map(plan.map(card => [card.id, card]))
  const cards = new Map<string, Card>()
  const nodes = disk.flatMap(original => {
    const planned = wanted.get(original.id)
    const card = found.cards.get(original.id)
    if (cards.has(original.id) || (card ? card.node !== original : !planned)) return original
    if (!planned && !found.touched.has(original.id)) return []
    const mark = card?.mark ?? (planned && adopt(id, original, planned))
    const node = { ...original }
    if (mark) cards.set(node.id, { node, mark: { ...mark } })
    return node
  })

  const space = new Space(nodes)
  const before = new Map(base?.plan.cards.map(card => [card.id, card]))
  for (const planned of plan) {
    const card = cards.get(planned.id)
    if (card) refresh(card, planned, before.get(planned.id), base?.history ?? [], space)
  }

  const add = (planned: PlannedCard, { x, y, width, height }: Rect): void => {
    const { text, color } = planned
    const node = { id: planned.id, type: 'text', text, x, y, width, height, color }
    nodes.push(node)
    cards.set(node.id, { node, mark: { canvas: id, card: node.id, sum: textSum(text), box: [x, y, width, height], color } })
  }
  const missing = plan
    .filter(planned => !cards.has(planned.id) && !found.deleted.has(planned.id))
    .map(planned => ({ planned, size: { width: planned.width, height: heightOf(planned, planned.text, planned.width) } }))

  // Cards that a stale save lost go back first, so that no new card takes their place.
  const stored = new Map(base?.cards.map(card => [card.card, card.at ?? card.box]))
  for (const { planned, size } of missing) {
    const at = stored.get(planned.id)
    if (!at) continue
    const rect = { x: at[0], y: at[1], ...size }
    const parent = 'of' in planned.place ? cards.get(planned.place.of)?.node : undefined
    if (!space.isFree(rect, parent)) continue
    space.add(rect)
    add(planned, rect)
  }
  const placer = new Placer(space, nodes, new Map(nodes.map(node => [node.id, node])), plan)
  for (const { planned, size } of missing) if (!cards.has(planned.id)) add(planned, placer.place(planned, size))

  for (const { node, mark } of cards.values()) {
    const ref = wanted.get(node.id)?.ref
    node.grove = { ...(isRecord(node.grove) ? node.grove : {}), ...(ref && { session: ref.session, turn: ref.turn }), ...mark }
  }
  return { nodes, cards }
}

/** A mark for a planned card of which nothing is remembered. Whatever differs from the plan counts as the user's. */
function adopt(canvas: string, node: CanvasNode, planned: PlannedCard): CardMark {
  const height = heightOf(planned, typeof node.text === 'string' ? node.text : '', planned.width)
  return { canvas, card: node.id, sum: '', box: [node.x, node.y, planned.width, height], color: planned.color }
}

function refresh(card: Card, planned: PlannedCard, before: PlannedCard | undefined, history: CanvasBase['history'], space: Space): void {
  const { node, mark } = card
  if (node.color === mark.color) node.color = mark.color = planned.color
  if (node.type !== 'text' || typeof node.text !== 'string') return

  const sum = textSum(planned.text)
  const reshaped = before && (before.width !== planned.width || before.minHeight !== planned.minHeight)
  if (sum === mark.sum && !reshaped) return
  const known = [...(before ? [before.text] : []), ...history.flatMap(([id, text]) => (id === node.id ? text : []))]
  const text = reviseText(node.text, planned.text, known, candidate => textSum(candidate) === mark.sum)
  node.text = text
  mark.sum = sum
  if (isResized(card)) return
  space.resize(node, planned.width, width => heightOf(planned, text, width))
  mark.box = [mark.box[0], mark.box[1], node.width, node.height]
}

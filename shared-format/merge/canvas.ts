import { type CanvasEdge, type CanvasFile, type CanvasNode, parseCanvas, serialiseCanvas } from '../canvas/file.ts'
import type { CanvasPlan, PlannedEdge } from '../canvas/plan.ts'
import {
  type CanvasBase, type Card, EDGE_FIELDS, type StoredCard, type Survey, edgeSum, fileMark, isMoved, markOn, survey,
} from './canvas-state.ts'
import { mergeCards } from './cards.ts'
import { isRecord, readBase, requireBase, same } from './json.ts'
import { type Merged, unlessUnreadable } from './result.ts'

const VERSION = 'canvas-1'
const HISTORY_LENGTH = 40

/**
 * `plan` is told which of Grove's cards the user has changed, deleted or drawn an edge to.
 * Throws `UnreadableFile` if `disk` is not JSON Canvas.
 */
export function mergeCanvas(
  id: string, plan: (touched: ReadonlySet<string>) => CanvasPlan, disk: string | undefined, base: string | undefined,
): Merged {
  const stored = readBase<CanvasBase>(base, VERSION)
  // A blank file holds nothing of the user's, and is more often a save cut short than a wish.
  const current = disk?.trim() ? parseCanvas(disk) : undefined
  const old = current && stored?.id === id ? stored : undefined
  const file: CanvasFile = current ?? { nodes: [], edges: [] }
  const found = survey(id, file, old)
  const planned = growFromUserCards(plan(found.touched), file.nodes)

  const { nodes, cards } = mergeCards(id, planned.cards, file.nodes, found, old)
  const next = { cards: planned.cards, edges: planned.edges.map(edge => facing(edge, cards)) }
  const { edges, own } = mergeEdges(next.edges, file.edges, nodes, found, old)
  const ids = [...cards.keys(), ...own, ...found.deleted].sort()
  const merged = { ...file, nodes, edges, grove: { ...(isRecord(file.grove) ? file.grove : {}), id, ids } }

  const saved: CanvasBase = {
    v: VERSION,
    id,
    plan: next,
    cards: storedCards(cards, old),
    edges: own.sort(),
    deleted: [...found.deleted].sort(),
    guessed: found.guessed.filter(card => cards.has(card)),
    history: nextHistory(next, old),
  }
  const changed = !same(merged, current)
  return { text: disk !== undefined && !changed ? disk : serialiseCanvas(merged), base: JSON.stringify(saved), changed }
}

/** A branch that was asked from one of the user's cards hangs on that card for as long as it is there. */
function growFromUserCards(plan: CanvasPlan, nodes: readonly CanvasNode[]): CanvasPlan {
  const there = new Set(nodes.map(node => node.id))
  const asked = new Map(plan.cards.flatMap(({ id, askedFrom }) => (askedFrom && askedFrom !== id && there.has(askedFrom) ? [[id, askedFrom]] : [])))
  return {
    cards: plan.cards.map(card => (asked.has(card.id) ? { ...card, place: { at: 'lane', of: asked.get(card.id) ?? '' } } : card)),
    edges: plan.edges.map(edge => (edge.label ? edge : { ...edge, fromNode: asked.get(edge.toNode) ?? edge.fromNode })),
  }
}

/** Edges are planned from left to right, and mirrored where Grove has put their cards the other way round. */
function facing(edge: PlannedEdge, cards: ReadonlyMap<string, Card>): PlannedEdge {
  const [from = 0, to = from] = [edge.fromNode, edge.toNode].map(id => cards.get(id)?.mark.box[0])
  if (edge.fromSide !== 'right' || to >= from || !cards.has(edge.fromNode)) return edge
  return { ...edge, fromSide: 'left', toSide: edge.toSide === 'left' ? 'right' : edge.toSide }
}

function mergeEdges(
  plan: PlannedEdge[], disk: CanvasEdge[], nodes: CanvasNode[], found: Survey, base: CanvasBase | undefined,
): { edges: CanvasEdge[]; own: string[] } {
  const ends = new Set(nodes.map(node => node.id))
  const isAttached = (edge: CanvasEdge | PlannedEdge): boolean => ends.has(edge.fromNode) && ends.has(edge.toNode)
  const wanted = new Map(plan.map(edge => [edge.id, edge]))
  const before = new Map(base?.plan.edges.map(edge => [edge.id, edge]))
  const own = new Set<string>()

  const edges = disk.flatMap(edge => {
    const planned = wanted.get(edge.id)
    const state = found.edges.get(edge.id)
    if (!planned && !state) return edge
    const edited = state?.edited ?? true
    const merged = { ...edge }
    if (planned) {
      const ancestor = edited ? before.get(edge.id) : edge
      for (const key of EDGE_FIELDS) if (ancestor && edge[key] === ancestor[key]) Object.assign(merged, { [key]: planned[key] })
      merged.grove = { sum: edgeSum(planned) }
    }
    if (!edited && !(planned && isAttached(merged))) return []
    own.add(edge.id)
    return isAttached(merged) ? merged : edge
  })
  for (const planned of plan) {
    if (own.has(planned.id) || found.deleted.has(planned.id) || !isAttached(planned)) continue
    const { id, fromNode, fromSide, toNode, toSide, color, label } = planned
    edges.push({ id, fromNode, fromSide, toNode, toSide, color, label, grove: { sum: edgeSum(planned) } })
    own.add(id)
  }
  return { edges, own: [...own] }
}

function storedCards(cards: ReadonlyMap<string, Card>, base: CanvasBase | undefined): StoredCard[] {
  // Obsidian reorders nodes as they are selected, so their age comes from the base.
  return [...new Set([...(base?.cards.map(({ card }) => card) ?? []), ...cards.keys()])].flatMap(id => {
    const card = cards.get(id)
    if (!card) return []
    const { sum, box, color } = card.mark
    return { card: id, sum, box, color, at: isMoved(card) ? [card.node.x, card.node.y] : undefined }
  })
}

function nextHistory(next: CanvasPlan, base: CanvasBase | undefined): CanvasBase['history'] {
  if (!base) return []
  const texts = new Map(next.cards.map(card => [card.id, card.text]))
  const replaced = base.plan.cards.filter(({ id, text }) => (texts.get(id) ?? text) !== text)
  return [...replaced.map(({ id, text }): [string, string] => [id, text]), ...base.history].slice(0, HISTORY_LENGTH)
}

/** What Grove last planned. Throws if `base` is not one that `mergeCanvas` returned. */
export function planOf(base: string): CanvasPlan {
  return requireBase<CanvasBase>(base, VERSION).plan
}

/** Needs the whole text. Cards know their canvas too, since older versions of Obsidian drop top-level keys. */
export function canvasId(text: string): string | undefined {
  const file = unlessUnreadable(() => parseCanvas(text))
  return fileMark.safeParse(file?.grove).data?.id ?? file?.nodes.map(markOn).find(mark => mark)?.canvas
}

/** Whether the user has changed nothing. Key order, whitespace and the loss of Grove's own keys do not count. */
export function canvasUntouched(disk: string, base: string): boolean {
  const old = readBase<CanvasBase>(base, VERSION)
  const file = unlessUnreadable(() => parseCanvas(disk))
  if (!old || !file) return false
  const { cards, edges, deleted, touched } = survey(old.id, file, old)
  const onlyGroves = cards.size === file.nodes.length && file.edges.every(edge => edges.get(edge.id)?.edited === false)
  return onlyGroves && deleted.size + touched.size === 0 && Object.keys(file).every(key => ['nodes', 'edges', 'grove'].includes(key))
}

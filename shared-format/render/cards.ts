import type { CanvasPlan, PlannedCard } from '../canvas/plan.ts'
import { hash } from '../hash.ts'
import type { Tree } from '../model.ts'

export const CARD_WIDTH = 400

/** Obsidian's preset colours, which follow the theme. Red is kept for failures, and yellow for what the user adds. */
const PALETTE = ['5', '4', '2', '6', '#d6609b']
export const NOTE_COLOR = '3'
const RETURN_COLOR = NOTE_COLOR

/** By age, so that a new branch recolours no other. Subagents have none. */
export function colorsOf(tree: Tree): Map<string, string | undefined> {
  const byAge = tree.branches.filter(({ kind }) => kind !== 'subagent').sort((a, b) => a.createdAt - b.createdAt)
  return new Map(byAge.map(({ id }, age) => [id, PALETTE[age % PALETTE.length]]))
}

export function connectReturn(plan: CanvasPlan, from: string, to: string, label: string): void {
  const id = hash('return', from, to)
  if (!plan.edges.some(edge => edge.id === id)) plan.edges.push({ id, fromNode: from, fromSide: 'right', toNode: to, toSide: 'left', color: RETURN_COLOR, label: `↩ ${label}` })
}

/** Adds a card, with an arrow from the card that it is placed by. */
export function connect(plan: CanvasPlan, card: PlannedCard, color = card.color): void {
  plan.cards.push(card)
  if (!('of' in card.place)) return
  const { at, of } = card.place
  plan.edges.push({
    id: hash('edge', of, card.id),
    fromNode: of,
    fromSide: at === 'below' ? 'bottom' : 'right',
    toNode: card.id,
    toSide: at === 'beside' ? 'left' : 'top',
    color,
  })
}

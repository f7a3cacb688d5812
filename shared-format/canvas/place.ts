import type { Placement, PlannedCard } from './plan.ts'
import { FAR, GAP, type Rect, Space, bottomOf, rightOf } from './space.ts'

/** A column of 400, a gutter for cards of 260, and a gap on each side of those. */
const PITCH = 740
const GUTTER = 260
const ROW_GAP = 50
const WIDE_GAP = 120
/** How far a card slides down its column, past things in the way, before other columns are tried. */
const REACH = 600

interface Size {
  width: number
  height: number
}

/** Finds room for new cards. It never moves one that is there. */
export class Placer {
  private readonly space: Space
  private readonly cards: Map<string, Rect>
  /** Columns that a branch may still grow down. They are closed to other branches at every height. */
  private readonly lanes: Space
  /** For the x of a closed column, the next x worth trying, so that many forks do not each walk past all the others. */
  private readonly nextLane = new Map<number, number>()
  /** For a card, the last one that was put beside it. */
  private readonly lastBeside = new Map<Rect, Rect>()
  /** For the x of a stack, the stretch that the last card slid past. */
  private readonly full = new Map<number, { from: number; to: number }>()
  private readonly places = new Map<string, Placement>()
  private readonly starts: Rect[] = []
  private bottom: number

  /** `nodes` is all that is in `space`; `cards` are the same by their ids. */
  constructor(space: Space, nodes: readonly Rect[], cards: ReadonlyMap<string, Rect>, plan: readonly PlannedCard[]) {
    this.space = space
    this.cards = new Map(cards)
    this.bottom = nodes.reduce((y, node) => Math.max(y, bottomOf(node)), -Infinity)
    const tails = new Map<string, Rect>()
    for (const { id, place } of plan) {
      const card = cards.get(id)
      this.places.set(id, place)
      if (!card) continue
      if (place.at === 'start') this.starts.push(card)
      if (place.at === 'below') tails.delete(place.of)
      if (place.at === 'below' || place.at === 'lane') tails.set(id, card)
      const parent = place.at === 'beside' && cards.get(place.of)
      if (parent && card.x === besideX(parent, card) && card.y >= parent.y) this.lastBeside.set(parent, card)
    }
    this.lanes = new Space([...tails.values()].map(card => laneAt(card.x)))
  }

  place({ id, place }: PlannedCard, size: Size): Rect {
    const { at, parent } = this.resolve(place)
    const card = at === 'aside' ? this.aside(size) : parent && at !== 'start' ? this[at](parent, size) : this.start(size)
    this.cards.set(id, card)
    this.space.add(card)
    this.bottom = Math.max(this.bottom, bottomOf(card))
    return card
  }

  /** Goes up past deleted cards. A card below a deleted head of a lane takes over that head's place. */
  private resolve(place: Placement): { at: Placement['at']; parent?: Rect } {
    let at = place.at
    for (let step: Placement | undefined = place, left = this.places.size; step && 'of' in step && left > 0; left--) {
      if (at === 'below') at = step.at
      const parent = this.cards.get(step.of)
      if (parent) return { at, parent }
      step = this.places.get(step.of)
    }
    return { at: place.at === 'aside' ? 'aside' : 'start' }
  }

  private start(size: Size): Rect {
    const card = { x: 0, y: Number.isFinite(this.bottom) ? Math.ceil(this.bottom) + WIDE_GAP : 0, ...size }
    this.starts.push(card)
    return card
  }

  private aside(size: Size): Rect {
    const wanted = { x: -size.width - WIDE_GAP, y: 0, ...size }
    return this.space.slide(wanted, wanted)
  }

  private below(parent: Rect, size: Size): Rect {
    const wanted = { x: Math.round(parent.x), y: Math.ceil(bottomOf(parent)) + ROW_GAP, ...size }
    let best = this.space.slide(wanted, parent)
    let cost = best.y - wanted.y
    if (cost <= REACH) return best
    for (let shift = PITCH; shift < cost; shift += PITCH) {
      for (const x of [wanted.x + shift, wanted.x - shift]) {
        if (this.isClosed(x, size)) continue
        const card = this.space.slide({ ...wanted, x }, parent, wanted.y + cost - shift)
        if (card.y - wanted.y + shift < cost) [best, cost] = [card, card.y - wanted.y + shift]
      }
    }
    this.lanes.add(laneAt(best.x))
    return best
  }

  private lane(parent: Rect, size: Size): Rect {
    // Lower than the middle of the fork's turn, so that an edge from there clears the heads of nearer lanes.
    const y = Math.round(parent.y + parent.height / 2) + ROW_GAP + 10
    const isClear = (card: Rect): boolean =>
      !this.isClosed(card.x, size) && this.space.obstacles(card, parent, { ...card, height: FAR }).length === 0
    // Next to the parent on either side if it can be, since an edge to any further column passes behind other cards.
    let card = [PITCH, -PITCH].map(shift => ({ x: Math.round(parent.x) + shift, y, ...size })).find(isClear)
    for (let x = Math.round(parent.x) + PITCH; !card; x += PITCH) card = [{ x: (x = this.openLane(x, size)), y, ...size }].find(isClear)
    this.lanes.add(laneAt(card.x))
    return card
  }

  private beside(parent: Rect, size: Size): Rect {
    const x = besideX(parent, size)
    const sibling = this.lastBeside.get(parent)
    const from = sibling ? Math.ceil(bottomOf(sibling)) + GAP : Math.round(parent.y)
    const full = this.full.get(x)
    const skip = full && full.from <= from && from < full.to ? full : { from, to: from }
    let card = this.space.slide({ x, y: skip.to, ...size }, parent)
    this.full.set(x, { from: skip.from, to: card.y })

    // Rather than land among the cards of the next tree, go further to the right.
    const nextTree = card.y === from ? Infinity : this.starts.reduce((y, root) => (root.y > parent.y ? Math.min(y, root.y) : y), Infinity)
    if (card.y < nextTree) this.lastBeside.set(parent, card)
    for (let further = x; card.y >= nextTree; ) {
      further += size.width + WIDE_GAP
      if (!this.isClosed(further, size)) card = this.space.slide({ x: further, y: Math.floor(parent.y), ...size }, parent, nextTree)
    }
    return card
  }

  private isClosed(x: number, { width }: Size): boolean {
    return this.lanes.near({ x, y: 0, width, height: 1 }, GAP).length > 0
  }

  private openLane(from: number, size: Size): number {
    const passed: number[] = []
    let x = from
    while (this.nextLane.has(x) || this.isClosed(x, size)) {
      passed.push(x)
      x = this.nextLane.get(x) ?? x + PITCH
    }
    for (const closed of passed) this.nextLane.set(closed, x)
    return x
  }
}

const laneAt = (x: number): Rect => ({ x, y: 0, width: PITCH - 2 * GAP, height: 1 })

const besideX = (parent: Rect, { width }: Size): number => Math.ceil(rightOf(parent)) + (width <= GUTTER ? GAP : WIDE_GAP)

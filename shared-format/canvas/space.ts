import RBush, { type BBox } from 'rbush'

export interface Rect {
  x: number
  y: number
  width: number
  height: number
  type?: string
}

/** The room kept around a card, which is enough for an arrow to show. */
export const GAP = 40
/** Stands in for infinity, which the index cannot take the area of. */
export const FAR = 1e9

export const bottomOf = (rect: Rect): number => rect.y + rect.height
export const rightOf = (rect: Rect): number => rect.x + rect.width

const contains = (outer: Rect, inner: Rect): boolean =>
  outer.x <= inner.x && outer.y <= inner.y && rightOf(outer) >= rightOf(inner) && bottomOf(outer) >= bottomOf(inner)

type Entry = BBox & { rect: Rect }

const entryOf = (rect: Rect): Entry => ({ minX: rect.x, minY: rect.y, maxX: rightOf(rect), maxY: bottomOf(rect), rect })

/** What is where on a canvas. */
export class Space {
  readonly #index = new RBush<Entry>()

  constructor(rects: readonly Rect[]) {
    this.#index.load(rects.map(entryOf))
  }

  add(rect: Rect): void {
    this.#index.insert(entryOf(rect))
  }

  /** Whatever is less than `margin` from `area`. */
  near(area: Rect, margin: number): Rect[] {
    const reach = margin - 0.5
    const box = { minX: area.x - reach, minY: area.y - reach, maxX: rightOf(area) + reach, maxY: bottomOf(area) + reach }
    return this.#index.search(box).map(entry => entry.rect)
  }

  /** What keeps `card` out of `area`. A group does not, if it holds the card's parent and has room for the card. */
  obstacles(card: Rect, parent: Rect | undefined, area = card, margin = GAP): Rect[] {
    const admits = (group: Rect): boolean => group.type === 'group' && !!parent && contains(group, parent) && contains(group, card)
    return this.near(area, margin).filter(other => !admits(other))
  }

  /** Whether `card` can be where it is, however tight the fit. */
  isFree(card: Rect, parent: Rect | undefined): boolean {
    return this.obstacles(card, parent, card, 0).length === 0
  }

  /** The first free place for `card` straight down from where it is. Gives up, with a place past `limit`, if none is nearer. */
  slide(card: Rect, parent: Rect | undefined, limit = Infinity): Rect {
    let spot = card
    while (spot.y <= limit) {
      const obstacles = this.obstacles(spot, parent)
      if (obstacles.length === 0) break
      spot = { ...spot, y: Math.ceil(obstacles.reduce((y, other) => Math.max(y, bottomOf(other)), spot.y)) + GAP }
    }
    return spot
  }

  /** Changes the size of `card` as far as it can go without growing onto something or out of its group. */
  resize(card: Rect, width: number, heightAt: (width: number) => number): void {
    const holds = (group: Rect, rect: Rect): boolean => group.type === 'group' && contains(group, card) && contains(group, rect)
    const others = (area: Rect): Rect[] => this.near(area, GAP / 2).filter(other => !holds(other, area))
    this.#index.remove(entryOf(card), (a, b) => a.rect === b.rect)
    if (width <= card.width || others({ ...card, width }).length === 0) card.width = width
    const height = heightAt(card.width)
    const limits = others({ ...card, height })
      .filter(other => other.x < rightOf(card) && rightOf(other) > card.x && bottomOf(other) >= bottomOf(card))
      .map(other => (holds(other, card) ? bottomOf(other) : other.y - GAP / 2) - card.y)
    card.height = Math.min(height, Math.max(card.height, Math.floor(Math.min(...limits))))
    this.add(card)
  }
}

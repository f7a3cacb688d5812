/** What a renderer wants on a canvas. Positions come later, from the merge, because they depend on what is there. */
export interface CanvasPlan {
  /** Every card comes after the card that its `place` refers to. */
  cards: PlannedCard[]
  edges: PlannedEdge[]
}

export interface PlannedCard {
  id: string
  /** Markdown that is already safe. */
  text: string
  width: number
  /** The least height, for a card whose text is going to grow. Otherwise the text decides. */
  minHeight?: number
  color?: string
  place: Placement
  /** A card of the user's. If that is on the canvas, this one goes beside it instead, with an arrow from it. */
  askedFrom?: string
  /** What the card stands for; stored on it under the `grove` key. */
  ref?: CardRef
}

export interface CardRef {
  session: string
  turn?: number
}

export type Placement =
  /** At the left edge, under everything that is on the canvas. */
  | { at: 'start' }
  /** Left of the left edge, where it can grow downward without meeting a tree. */
  | { at: 'aside' }
  /** Next in the column of card `of`. */
  | { at: 'below'; of: string }
  /** At the head of a new column beside `of`, with free room below it to grow into. */
  | { at: 'lane'; of: string }
  /** In the nearest free room to the right of `of`: the gutter between two columns, if it fits. */
  | { at: 'beside'; of: string }

export type Side = 'top' | 'right' | 'bottom' | 'left'

export interface PlannedEdge {
  id: string
  fromNode: string
  fromSide: Side
  toNode: string
  toSide: Side
  color?: string
  label?: string
}

import { boundsOf, type Box, type Direction, type Layout, type Placed } from './tidy.ts'

/** How a card or an edge stands out, also from far away. */
export type Tone = 'plain' | 'accent' | 'match' | 'faded'

/** An arrow between any two nodes, besides the tree's own edges. */
export interface Link {
  from: string
  to: string
}

export interface Edge {
  box: Box
  tone: Tone | 'link'
  path(): string
}

const CORNER = 10
const BEND = 46

function elbow(from: Box, to: Box, direction: Direction): string {
  const right = direction === 'right'
  const point = (along: number, across: number): string => (right ? `${along} ${across}` : `${across} ${along}`)
  const [start, lane, end, endLane] = right
    ? [from.x + from.width, from.y + from.height / 2, to.x, to.y + to.height / 2]
    : [from.y + from.height, from.x + from.width / 2, to.y, to.x + to.width / 2]
  if (lane === endLane) return `M${point(start, lane)}L${point(end, lane)}`
  const middle = (start + end) / 2
  return `M${point(start, lane)}L${point(middle - CORNER, lane)}Q${point(middle, lane)} ${point(middle, lane + CORNER)}`
    + `L${point(middle, endLane - CORNER)}Q${point(middle, endLane)} ${point(middle + CORNER, endLane)}L${point(end, endLane)}`
}

/** Leaves and arrives at the sides that face each other, off centre so that it does not lie on the tree's own edge. */
function arrow(from: Box, to: Box): string {
  const leaves = to.x < from.x ? -1 : 1
  const arrives = to.x > from.x ? -1 : 1
  const [x1, y1] = [leaves < 0 ? from.x : from.x + from.width, from.y + from.height * 0.78]
  const [x2, y2] = [arrives < 0 ? to.x - 2 : to.x + to.width + 2, to.y + to.height * 0.78]
  return `M${x1} ${y1}C${x1 + leaves * BEND} ${y1} ${x2 + arrives * BEND} ${y2} ${x2} ${y2}`
    + `m${arrives * 7} -5L${x2} ${y2}M${x2} ${y2}l${arrives * 7} 5`
}

export function edgesOf<Data>(layout: Layout<Data>, links: readonly Link[], toneOf: (node: Placed<Data>) => Tone): Edge[] {
  const own = layout.nodes.flatMap((node): Edge[] => {
    const { parent } = node
    if (!parent) return []
    const tone = toneOf(node) === 'match' ? 'plain' : toneOf(node)
    return [{ box: boundsOf([parent, node]), tone, path: () => elbow(parent, node, layout.direction) }]
  })
  return own.concat(links.flatMap((link): Edge[] => {
    const [from, to] = [layout.byId.get(link.from), layout.byId.get(link.to)]
    return from && to && from !== to ? [{ box: boundsOf([from, to]), tone: 'link', path: () => arrow(from, to) }] : []
  }))
}

/** In painting order. */
export const EDGE_TONES = ['faded', 'plain', 'accent', 'link'] as const

export const pathOf = (edges: readonly Edge[], tone: Edge['tone']): string =>
  edges.filter(edge => edge.tone === tone).map(edge => edge.path()).join('')

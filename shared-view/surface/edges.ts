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

type Point = [x: number, y: number]

const CORNER = 10
/** How far from a card an arrow runs: in the gaps between cards, but beside the tree's own edges, which take the middle. */
const CLEARANCE = { x: 15, y: 7 }

/** Through points that each share an x or a y with the one before. */
function rounded(points: Point[]): string {
  return points.map(([x, y], index) => {
    const [before, after] = [points[index - 1], points[index + 1]]
    if (!before || !after) return `${before ? 'L' : 'M'}${x} ${y}`
    const radius = Math.min(CORNER, ...[before, after].map(([otherX, otherY]) => Math.hypot(otherX - x, otherY - y) / 2))
    const toward = ([otherX, otherY]: Point): string => `${x + Math.sign(otherX - x) * radius} ${y + Math.sign(otherY - y) * radius}`
    return `L${toward(before)}Q${x} ${y} ${toward(after)}`
  }).join('')
}

function elbow(from: Box, to: Box, direction: Direction): string {
  const [x1, y1, x2, y2] = direction === 'right'
    ? [from.x + from.width, from.y + from.height / 2, to.x, to.y + to.height / 2]
    : [from.x + from.width / 2, from.y + from.height, to.x + to.width / 2, to.y]
  if (x1 === x2 || y1 === y2) return rounded([[x1, y1], [x2, y2]])
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2]
  return rounded(direction === 'right' ? [[x1, y1], [x, y1], [x, y2], [x2, y2]] : [[x1, y1], [x1, y], [x2, y], [x2, y2]])
}

/** Leaves and arrives at the sides that face each other. */
function arrow(from: Box, to: Box): string {
  const leaves = to.x < from.x ? -1 : 1
  const arrives = to.x > from.x ? -1 : 1
  const [x1, y1] = [leaves < 0 ? from.x : from.x + from.width, from.y + from.height * 0.8]
  const [x2, y2] = [arrives < 0 ? to.x - 1 : to.x + to.width + 1, to.y + to.height * 0.8]
  const [out, into, under] = [x1 + leaves * CLEARANCE.x, x2 + arrives * CLEARANCE.x, to.y + to.height + CLEARANCE.y]
  const between: Point[] = Math.abs(x2 - x1) < from.width / 2 ? [[into, y1]] : [[out, y1], [out, under], [into, under]]
  return `${rounded([[x1, y1], ...between, [into, y2], [x2, y2]])}M${x2} ${y2}l${arrives * 5} -4M${x2} ${y2}l${arrives * 5} 4`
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

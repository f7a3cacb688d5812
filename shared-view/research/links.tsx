import type { ReactNode } from 'react'
import type { EdgeKind } from '../../shared-format/research/model.ts'
import type { Box } from '../surface/tidy.ts'

export interface DrawnLink {
  id: string
  kind: EdgeKind
  label: string
  from: Box
  to: Box
}

/** How far from a card the curve keeps its direction. It stays clear of the tree's own edges, which run midway between two rows. */
const REACH = 34

function Arrow({ kind, label, from, to }: DrawnLink): ReactNode {
  const leaves = to.y < from.y ? -1 : 1
  const arrives = to.y > from.y ? -1 : 1
  const side = Math.sign(to.x - from.x)
  const [x1, y1] = [from.x + from.width * (side < 0 ? 0.22 : 0.78), leaves < 0 ? from.y : from.y + from.height]
  const [x2, y2] = [to.x + to.width * (side > 0 ? 0.3 : side < 0 ? 0.7 : 0.78), arrives < 0 ? to.y - 2 : to.y + to.height + 2]
  const reach = from.y === to.y ? REACH : 1.6 * REACH
  return (
    <g data-kind={kind}>
      <path strokeDasharray="5 4" d={`M${x1} ${y1}C${x1} ${y1 + leaves * reach} ${x2} ${y2 + arrives * reach} ${x2} ${y2}`} />
      <path d={`M${x2 - 4.5} ${y2 + arrives * 7}L${x2} ${y2}l4.5 ${arrives * 7}`} />
      <text x={x1 + (side > 0 ? -7 : 7)} y={y1 + leaves * 12 + 4} textAnchor={side > 0 ? 'end' : 'start'}>{label}</text>
    </g>
  )
}

/** The typed edges at one card, in the layout's coordinates. Only cards near the screen are drawn, so each end draws the whole edge. */
export function Links({ at, links }: { at: Box; links: readonly DrawnLink[] }): ReactNode {
  return (
    <svg className="grove-research-links" aria-hidden="true">
      <g transform={`translate(${-at.x} ${-at.y})`}>{links.map(link => <Arrow key={link.id} {...link} />)}</g>
    </svg>
  )
}

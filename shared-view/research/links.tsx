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

/** How far under a row an edge within it runs: clear of the tree's own edges, which take the middle of the gap. */
const DROP = 18
const BEND = 40

function Arrow({ kind, label, from, to }: DrawnLink): ReactNode {
  const leaves = to.y < from.y ? -1 : 1
  const arrives = to.y > from.y ? -1 : 1
  const side = Math.sign(to.x - from.x)
  const [x1, y1] = [from.x + from.width * (side === 0 ? 0.66 : 0.5 + side * 0.4), leaves < 0 ? from.y : from.y + from.height]
  const [x2, y2] = [to.x + to.width * (side === 0 ? 0.66 : 0.5 - side * 0.44), arrives < 0 ? to.y - 2 : to.y + to.height + 2]
  const between = from.y === to.y
    ? `v${DROP - 8}q0 8 ${side * 8} 8H${x2 - side * 8}q${side * 8} 0 ${side * 8} -8`
    : `C${x1} ${y1 + leaves * BEND} ${x2} ${y2 + arrives * BEND} ${x2} ${y2 + arrives * 8}`
  return (
    <g data-kind={kind}>
      <path strokeDasharray="5 4" d={`M${x1} ${y1}${between}V${y2}`} />
      <path d={`M${x2 - 4} ${y2 + arrives * 6}L${x2} ${y2}l4 ${arrives * 6}`} />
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

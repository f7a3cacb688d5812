import { useEffect, useState } from 'react'
import type { Box } from './tidy.ts'

const AT_FIRST = 36
const EACH_FRAME = 12

/** The nodes that have a card by now. Laying out hundreds in one frame would stall the page, so they come from the middle of `area` out. */
export function useGradually<Node extends Box & { id: string }>(wanted: readonly Node[], area: Box | undefined): Node[] {
  const [mounted, setMounted] = useState<ReadonlySet<string>>()
  const distance = ({ x, y }: Box): number => (area ? Math.hypot(x - area.x - area.width / 2, y - area.y - area.height / 2) : 0)
  const missing = wanted.filter(({ id }) => !mounted?.has(id)).sort((a, b) => distance(a) - distance(b))
  const added = new Set(missing.slice(0, mounted ? EACH_FRAME : AT_FIRST))
  const cards = wanted.filter(node => added.has(node) || mounted?.has(node.id))

  useEffect(() => {
    if (added.size === 0 && cards.length === (mounted?.size ?? 0)) return
    const timer = window.setTimeout(() => setMounted(new Set(cards.map(({ id }) => id))), 16)
    return () => window.clearTimeout(timer)
  })

  return cards
}

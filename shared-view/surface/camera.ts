import { type RefObject, startTransition, useLayoutEffect, useRef, useState } from 'react'
import type { Box, Layout } from './tidy.ts'
import { contains, createViewport, overlaps, type Viewport } from './viewport.ts'

interface CameraProps<Data> {
  layout: Layout<Data>
  start?: string
  selected?: string
  centre?: { id: string }
  embedded: boolean
}

interface Camera {
  frame: RefObject<HTMLDivElement>
  world: RefObject<HTMLDivElement>
  viewport: RefObject<Viewport | undefined>
  /** What should be drawn: the screen and a margin. It changes only when the screen leaves it, so most moves render nothing. */
  drawn?: { area: Box; scale: number }
}

/** Smaller than this, text cannot be read and cards are drawn as plain boxes. */
export const CARD_SCALE = 0.3
const READABLE_SCALE = 0.8

/** Fits the layout at first, and then keeps what is on screen in its place when the layout changes. */
export function useCamera<Data>(props: CameraProps<Data>): Camera {
  const { layout, centre, embedded } = props
  const frame = useRef<HTMLDivElement>(null)
  const world = useRef<HTMLDivElement>(null)
  const viewport = useRef<Viewport>()
  const latest = useRef(props)
  const shown = useRef<Layout<Data>>()
  const centred = useRef<object>()
  const [drawn, setDrawn] = useState<Camera['drawn']>()

  useLayoutEffect(() => {
    latest.current = props
  })

  useLayoutEffect(() => {
    if (!frame.current || !world.current) return
    const element = frame.current
    let last: typeof drawn
    const view = createViewport(element, world.current, embedded, redraw)
    viewport.current = view

    function redraw(): void {
      const [seen, scale] = [view.visible(), view.scale()]
      const sameDetail = last && scale < last.scale * 1.3 && scale < CARD_SCALE === last.scale < CARD_SCALE
      if (last && sameDetail && contains(last.area, seen)) return
      const area = { x: seen.x - seen.width / 4, y: seen.y - seen.height / 4, width: seen.width * 1.5, height: seen.height * 1.5 }
      const [first, next] = [!last, { area, scale }]
      last = next
      if (first) setDrawn(next)
      else startTransition(() => setDrawn(next))
    }

    // A pane that is mounted while hidden has no size to fit to until it is shown.
    function resized(): void {
      if (element.clientWidth === 0 || element.clientHeight === 0) return
      const { layout, start, selected } = latest.current
      const focus = layout.byId.get(selected ?? (last ? '' : start ?? ''))
      const wasSeen = !last || (focus && overlaps(last.area, focus))
      if (!last) view.fit(layout.bounds, READABLE_SCALE)
      if (focus && wasSeen) view.reveal(focus)
      redraw()
    }

    resized()
    const observer = new ResizeObserver(resized)
    observer.observe(element)
    return () => {
      observer.disconnect()
      view.dispose()
    }
  }, [embedded])

  useLayoutEffect(() => {
    const [view, before] = [viewport.current, shown.current]
    shown.current = layout
    if (!view || !before || before === layout) return
    const seen = view.visible()
    const stayed = before.nodes.filter(node => overlaps(seen, node) && layout.byId.has(node.id))
    const anchor = stayed.find(node => node.id === latest.current.selected) ?? stayed[0]
    const moved = anchor && layout.byId.get(anchor.id)
    if (moved) view.shift(moved.x - anchor.x, moved.y - anchor.y)
    else if (!overlaps(seen, layout.bounds)) view.fit(layout.bounds, READABLE_SCALE)
  }, [layout])

  useLayoutEffect(() => {
    const node = centre && layout.byId.get(centre.id)
    if (!node || centred.current === centre) return
    centred.current = centre
    viewport.current?.centre(node, Math.max(READABLE_SCALE, viewport.current.scale()))
  }, [centre, layout])

  return { frame, world, viewport, drawn }
}

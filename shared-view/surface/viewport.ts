import { pointer, select } from 'd3-selection'
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom'
import type { Box } from './tidy.ts'

export interface Viewport {
  /** The part of the layout that is on screen. */
  visible(): Box
  scale(): number
  fit(box: Box, least?: number): void
  centre(box: Box, scale?: number): void
  /** Pans as little as it takes to show the box. */
  reveal(box: Box): void
  shift(x: number, y: number): void
  zoomBy(factor: number): void
  dispose(): void
}

const MARGIN = 28
const SCALES: [number, number] = [0.002, 2.5]

/** Drag or scroll to pan, pinch or Ctrl-scroll to zoom. An `embedded` one leaves plain scrolling to the page around it. */
export function createViewport(frame: HTMLElement, world: HTMLElement, embedded: boolean, onMove: () => void): Viewport {
  const selection = select(frame)
  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent(SCALES)
    .clickDistance(4)
    .on('zoom', () => {
      const { x, y, k } = zoomTransform(frame)
      world.style.setProperty('transform', `translate(${x}px, ${y}px) scale(${k})`)
      onMove()
    })
  selection.call(behaviour).on('dblclick.zoom', null).on('wheel.zoom', (event: WheelEvent) => {
    const zooms = event.ctrlKey || event.metaKey
    if (embedded && !zooms) return
    event.preventDefault()
    const unit = event.deltaMode === 0 ? 1 : 20
    if (zooms) behaviour.scaleBy(selection, 2 ** (-Math.max(-30, Math.min(30, event.deltaY * unit)) / 100), pointer(event, frame))
    else shift((event.deltaX * unit) / scale(), (event.deltaY * unit) / scale())
  }, { passive: false })

  const scale = (): number => zoomTransform(frame).k
  const shift = (x: number, y: number): void => behaviour.translateBy(selection, -x, -y)

  function visible(): Box {
    const { x, y, k } = zoomTransform(frame)
    return { x: -x / k, y: -y / k, width: frame.clientWidth / k, height: frame.clientHeight / k }
  }

  function centre(box: Box, k = scale()): void {
    const [x, y] = [frame.clientWidth / 2 - (box.x + box.width / 2) * k, frame.clientHeight / 2 - (box.y + box.height / 2) * k]
    behaviour.transform(selection, zoomIdentity.translate(Math.round(x), Math.round(y)).scale(k))
  }

  function fit(box: Box, least = SCALES[0]): void {
    const [width, height] = [frame.clientWidth - 2 * MARGIN, frame.clientHeight - 2 * MARGIN]
    const k = Math.max(least, Math.min(1, width / box.width, height / box.height))
    // What is too large for `least` is shown from its top left corner.
    centre({ ...box, width: Math.min(box.width, width / k), height: Math.min(box.height, height / k) }, k)
  }

  function reveal(box: Box): void {
    const seen = visible()
    const margin = MARGIN / scale()
    const need = (start: number, size: number, from: number, room: number): number =>
      Math.min(start - margin - from, Math.max(0, start + size + margin - from - room))
    shift(need(box.x, box.width, seen.x, seen.width), need(box.y, box.height, seen.y, seen.height))
  }

  return {
    visible, scale, fit, centre, reveal, shift,
    zoomBy: factor => behaviour.scaleBy(selection, factor),
    dispose: () => void selection.on('.zoom', null),
  }
}

export const overlaps = (a: Box, b: Box): boolean => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height

export const contains = (a: Box, b: Box): boolean =>
  a.x <= b.x && a.y <= b.y && b.x + b.width <= a.x + a.width && b.y + b.height <= a.y + a.height

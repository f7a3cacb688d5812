import { Maximize, Minus, Plus } from 'lucide-react'
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useMemo, useState } from 'react'
import type { Language } from '../../shared-format/model.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { IconButton } from '../controls/button.tsx'
import { CARD_SCALE, useCamera } from './camera.ts'
import { EDGE_TONES, edgesOf, type Link, pathOf, type Tone } from './edges.ts'
import { useGradually } from './gradually.ts'
import { nodeAfterKey } from './keys.ts'
import type { Layout, Placed } from './tidy.ts'
import { contains, overlaps } from './viewport.ts'

export interface SurfaceProps<Data> {
  language: Language
  label: string
  layout: Layout<Data>
  links?: readonly Link[]
  /** The inside of a card. It must hold nothing focusable. */
  renderNode: (node: Placed<Data>) => ReactNode
  /** Keep it the same between renders. */
  toneOf?: (node: Placed<Data>) => Tone
  selected?: string
  /** Also shown as selected, as for a comparison. */
  picked?: readonly string[]
  /** Shown at first if the whole is too large to read. */
  start?: string
  /** Each new object centres its node, once the layout has it. */
  centre?: { id: string }
  embedded?: boolean
  /** `extend`: Shift was held. */
  onSelect: (node: Placed<Data> | undefined, extend: boolean) => void
  onOpen?: (node: Placed<Data>) => void
  onFold?: (node: Placed<Data>) => void
}

/** So few are drawn as cards at any scale. */
const FEW = 80
const ZOOM_STEP = 1.25
const NO_LINKS: Link[] = []
const plain = (): Tone => 'plain'

/** A laid-out tree with pan, zoom, folds and keys. Only what is near the screen is drawn, and a new layout keeps the viewport. */
export function Surface<Data>(props: SurfaceProps<Data>): ReactNode {
  const { layout, links = NO_LINKS, toneOf = plain, selected, centre, embedded = false, onSelect, onOpen, onFold } = props
  const words = viewWords[props.language]
  const prefix = useId()
  const { frame, world, viewport, drawn } = useCamera({ layout, start: props.start, selected, centre, embedded })
  const edges = useMemo(() => edgesOf(layout, links, toneOf), [layout, links, toneOf])
  const near = useMemo(() => (drawn ? layout.nodes.filter(node => overlaps(drawn.area, node)) : []), [layout, drawn])
  const far = drawn !== undefined && drawn.scale < CARD_SCALE && near.length > FEW
  const cards = useGradually(far ? [] : near, drawn?.area)
  const boxed = cards.length < near.length
  const drawing = useMemo(() => {
    const nearEdges = drawn ? edges.filter(edge => overlaps(drawn.area, edge.box)) : []
    const boxes = (tone: Tone): string =>
      near.filter(node => toneOf(node) === tone).map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join('')
    return (
      <svg className="grove-edges" aria-hidden="true" data-far={far} strokeWidth={Math.max(1.5, 0.8 / (drawn?.scale ?? 1))}>
        {EDGE_TONES.map(tone => <path key={tone} className="grove-edge" data-tone={tone} d={pathOf(nearEdges, tone)} />)}
        {boxed && (['faded', 'plain', 'accent', 'match'] as const).map(tone => <path key={tone} className="grove-boxes" data-tone={tone} d={boxes(tone)} />)}
      </svg>
    )
  }, [edges, near, drawn, far, boxed, toneOf])

  // Shift and the arrows move on without selecting, so that Shift-Enter can add a card that is not a neighbour.
  const [cursor, setCursor] = useState<{ from?: string; id: string }>()
  const active = layout.byId.get((cursor?.from === selected ? cursor?.id : undefined) ?? '') ?? layout.byId.get(selected ?? '')
  // The active descendant has to exist, and a tree needs at least one item.
  const always = active ?? layout.nodes[0]
  if (always && !cards.includes(always)) cards.push(always)
  const domId = (node: Placed<Data>): string => `${prefix}${encodeURIComponent(node.id)}`
  const fit = (): void => viewport.current?.fit(layout.bounds)
  const zoomBy = (factor: number): void => viewport.current?.zoomBy(factor)

  function nodeAt(event: MouseEvent): Placed<Data> | undefined {
    const id = (event.target as Element).closest<HTMLElement>('[data-node]')?.dataset.node
    if (id !== undefined || !far || !viewport.current) return layout.byId.get(id ?? '')
    const [seen, scale, origin] = [viewport.current.visible(), viewport.current.scale(), event.currentTarget.getBoundingClientRect()]
    const point = { x: seen.x + (event.clientX - origin.x) / scale, y: seen.y + (event.clientY - origin.y) / scale, width: 0, height: 0 }
    return near.find(node => contains(node, point))
  }

  function select(node: Placed<Data> | undefined, extend: boolean): void {
    setCursor(undefined)
    onSelect(node, extend)
  }

  const onFoldHandle = (event: MouseEvent): boolean => (event.target as Element).closest('.grove-fold') !== null

  function click(event: MouseEvent): void {
    const node = nodeAt(event)
    frame.current?.focus({ preventScroll: true })
    if (node && onFoldHandle(event)) return onFold?.(node)
    select(node, event.shiftKey)
    if (!node || event.shiftKey) return
    // Selecting may move the card or open a panel over it, so the second click of a double-click can land anywhere.
    event.currentTarget.ownerDocument.addEventListener('click', second => {
      if (second.detail !== 2) return
      second.stopPropagation()
      onOpen?.(node)
    }, { capture: true, once: true })
  }

  function keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    const next = nodeAfterKey(layout, active, event.key)
    if (next) {
      if (event.shiftKey && props.picked && active) setCursor({ from: selected, id: next.id })
      else select(next, false)
      viewport.current?.reveal(next)
    } else if (event.key === 'Enter' && active) {
      if (event.shiftKey) select(active, true)
      else onOpen?.(active)
    } else if (event.key === ' ' && active) onFold?.(active)
    else if (event.key === 'Escape' && active) select(undefined, false)
    else if (event.key === '+' || event.key === '=') zoomBy(ZOOM_STEP)
    else if (event.key === '-') zoomBy(1 / ZOOM_STEP)
    else if (event.key === 'f') fit()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <div className="grove-surface">
      <div
        ref={frame} className="grove-frame" role="tree" tabIndex={0} aria-label={props.label} aria-multiselectable={props.picked && true}
        aria-activedescendant={active && domId(active)} data-direction={layout.direction} onClick={click} onKeyDown={keyDown}
      >
        <div ref={world} className="grove-world">
          {drawing}
          {cards.map(node => {
            const foldable = onFold && (node.hidden > 0 || node.children.length > 0)
            return (
              <div
                key={node.id} id={domId(node)} className="grove-node" data-node={node.id} data-tone={toneOf(node)} role="treeitem"
                aria-level={node.depth + 1} data-active={node === active} aria-selected={node.id === selected || (props.picked?.includes(node.id) ?? false)}
                aria-expanded={foldable ? node.hidden === 0 : undefined} style={{ left: node.x, top: node.y, width: node.width, height: node.height }}
              >
                {props.renderNode(node)}
                {foldable && <span className="grove-fold" aria-hidden="true">{node.hidden > 0 ? `+${node.hidden}` : '−'}</span>}
              </div>
            )
          })}
        </div>
      </div>
      <div className="grove-zoom">
        <IconButton icon={Minus} label={words.zoomOut} onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon={Plus} label={words.zoomIn} onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton icon={Maximize} label={words.fit} onClick={fit} />
      </div>
    </div>
  )
}

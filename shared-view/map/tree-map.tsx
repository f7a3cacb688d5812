import { type ReactNode, useCallback, useMemo, useState } from 'react'
import type { Language } from '../../shared-format/model.ts'
import type { Tone } from '../surface/edges.ts'
import { Surface } from '../surface/surface.tsx'
import { type Placed, tidy } from '../surface/tidy.ts'
import { Card } from './card.tsx'
import { folded, type Graph, idOf, type Place, placeOf, type Spot, TUCK, withAncestors } from './spots.ts'

interface TreeMapProps {
  language: Language
  label: string
  graph: Graph
  current?: string
  selected?: Place
  picked: readonly string[]
  /** Present during a search. */
  matches?: readonly Place[]
  /** Each new object is centred. */
  centre?: Place
  embedded?: boolean
  onSelect: (place: Place | undefined, extend: boolean) => void
  onOpen: (place: Place) => void
}

/** The forest, or one tree, on a surface. */
export function TreeMap({ language, graph, current, selected, matches, centre, onSelect, onOpen, ...rest }: TreeMapProps): ReactNode {
  // With nothing else to show, the unbranched conversations start unfolded.
  const [folds, setFolds] = useState<ReadonlySet<string>>(new Set(graph.roots.length > 1 ? [TUCK] : []))
  const [onTuck, setOnTuck] = useState(false)
  const nodeOf = useCallback((place: Place) => (graph.parents.has(idOf(place)) ? idOf(place) : place.sessionId), [graph])
  const found = useMemo(() => matches && new Set(matches.map(nodeOf)), [matches, nodeOf])
  const aboveFound = useMemo(() => withAncestors(graph, [...found ?? []].map(id => graph.parents.get(id))), [graph, found])
  const path = useMemo(() => withAncestors(graph, [graph.tip]), [graph])
  const layout = useMemo(() => tidy(folded(graph, id => folds.has(id) && !aboveFound.has(id)), graph.options), [graph, folds, aboveFound])
  const centreId = centre && nodeOf(centre)
  const centreNode = useMemo(() => (centreId === undefined ? undefined : { id: centreId }), [centre, centreId])

  const toneOf = useCallback(({ id, data }: Placed<Spot>): Tone => {
    if (found) return found.has(id) ? 'match' : aboveFound.has(id) ? 'plain' : 'faded'
    if (path.has(id)) return 'accent'
    return data.kind !== 'tuck' && (data.branch.archived || data.branch.mark?.kind === 'dead-end') ? 'faded' : 'plain'
  }, [found, aboveFound, path])

  function fold({ id }: Placed<Spot>): void {
    const next = new Set(folds)
    if (!next.delete(id)) next.add(id)
    setFolds(next)
  }

  function select(node: Placed<Spot> | undefined, extend: boolean): void {
    setOnTuck(node?.id === TUCK)
    onSelect(node && placeOf(node.data), extend)
  }

  function open(node: Placed<Spot>): void {
    const place = placeOf(node.data)
    if (place) onOpen(place)
    else fold(node)
  }

  return (
    <Surface
      {...rest} language={language} layout={layout} links={graph.links} toneOf={toneOf} start={graph.tip} centre={centreNode}
      selected={selected ? nodeOf(selected) : onTuck ? TUCK : undefined} onSelect={select} onOpen={open} onFold={fold}
      renderNode={({ data }) => <Card spot={data} language={language} current={current} withTurns={layout.direction === 'down'} />}
    />
  )
}

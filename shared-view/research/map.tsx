import { type ReactNode, useCallback, useMemo, useState } from 'react'
import { groupBy } from '../../shared-format/group.ts'
import type { Language } from '../../shared-format/model.ts'
import type { Shape } from '../../shared-format/research/graph.ts'
import { isLive, isSuggestion, type ResearchEdge, type ResearchNode } from '../../shared-format/research/model.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'
import type { Tone } from '../surface/edges.ts'
import { Surface } from '../surface/surface.tsx'
import { type Placed, tidy, type TidyNode } from '../surface/tidy.ts'
import { Card } from './card.tsx'
import { Links } from './links.tsx'

const SIZES = { direction: 'down', width: 228, height: 88, depthGap: 60, laneGap: 20 } as const
/** A node with more children than this starts folded. */
const WIDEST = 24

interface MapProps {
  language: Language
  shape: Shape
  edges: readonly ResearchEdge[]
  /** Shown only because something under them passes the filters. */
  context: ReadonlySet<string>
  matches: ReadonlySet<string>
  /** Nodes that no default fold may hide. */
  revealed: ReadonlySet<string>
  selected?: string
  start?: string
  centre?: { id: string }
  onSelect: (id: string | undefined) => void
  onOpen: (node: ResearchNode) => void
}

export function ResearchMap({ language, shape, edges, context, matches, revealed, onSelect, onOpen, ...surface }: MapProps): ReactNode {
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map())

  const layout = useMemo(() => {
    const made = new Map<string, TidyNode<ResearchNode>>()
    const roots: TidyNode<ResearchNode>[] = []
    for (const { node, parent } of shape.rows) {
      const folded = !revealed.has(node.id) && (folds.get(node.id) ?? (node.kind === 'step' || shape.children(node.id).length > WIDEST))
      const entry = { id: node.id, data: node, children: [], folded }
      made.set(node.id, entry)
      ;(made.get(parent?.id ?? '')?.children ?? roots).push(entry)
    }
    return tidy(roots, SIZES)
  }, [shape, folds, revealed])

  const links = useMemo(() => groupBy(edges.flatMap(({ id, kind, ...ends }) => {
    const [from, to] = [layout.byId.get(ends.from), layout.byId.get(ends.to)]
    return from && to ? [from, to].map(at => ({ id, kind, from, to, at, label: researchWords[language].edges[kind] })) : []
  }), ({ at }) => at.id), [edges, layout, language])

  const toneOf = useCallback(({ data }: Placed<ResearchNode>): Tone => {
    if (matches.has(data.id)) return 'match'
    return context.has(data.id) || isSuggestion(data) || !isLive(data) || data.archived ? 'faded' : 'plain'
  }, [matches, context])

  const renderNode = (node: Placed<ResearchNode>): ReactNode => (
    <>
      {links.has(node.id) && <Links at={node} links={links.get(node.id) ?? []} />}
      <Card language={language} node={node.data} />
    </>
  )

  function fold(node: Placed<ResearchNode>): void {
    if (revealed.has(node.id)) onSelect(node.id)
    setFolds(new Map(folds).set(node.id, node.hidden === 0))
  }

  return (
    <Surface
      {...surface} language={language} label={researchViewWords[language].tree} layout={layout} toneOf={toneOf} renderNode={renderNode}
      onSelect={node => onSelect(node?.id)} onOpen={node => onOpen(node.data)} onFold={fold}
    />
  )
}

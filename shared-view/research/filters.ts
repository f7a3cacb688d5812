import { useState } from 'react'
import { isArchived, type Shape, shapeOf, withAncestors } from '../../shared-format/research/graph.ts'
import { isConfirmed, isLive, isSuggestion, type Kind, KINDS, type NodeStatus, type ResearchNode, STATUSES } from '../../shared-format/research/model.ts'
import type { ViewHost } from '../host.ts'

export interface Filters {
  mode: 'trunk' | 'full'
  /** Those to show. None means all. */
  kinds: Kind[]
  statuses: NodeStatus[]
  /** A session id, `CURRENT`, or empty for all. */
  session: string
  /** In trunk mode; full mode always has them. */
  suggestions: boolean
  discarded: boolean
}

export const CURRENT = 'current'
export const UNFILTERED = { kinds: [], statuses: [], session: '', discarded: false }

const PREF = 'research'

function stored(host: ViewHost): Filters {
  const words = (host.prefs.get(PREF) ?? '').split(' ')
  return {
    mode: words.includes('full') ? 'full' : 'trunk',
    kinds: KINDS.filter(kind => words.includes(kind)),
    statuses: STATUSES.filter(status => words.includes(status)),
    session: words.includes(CURRENT) ? CURRENT : '',
    suggestions: words.includes('suggestions'),
    discarded: words.includes('discarded'),
  }
}

/** All are remembered, except the choice of another conversation, which means nothing in the next workspace. */
export function useFilters(host: ViewHost): [Filters, (changes: Partial<Filters>) => void] {
  const [filters, setFilters] = useState(() => stored(host))
  return [filters, changes => {
    const next = { ...filters, ...changes }
    const { mode, kinds, statuses, session, suggestions, discarded } = next
    setFilters(next)
    host.prefs.set(PREF, [mode, ...kinds, ...statuses, session === CURRENT && CURRENT, suggestions && 'suggestions', discarded && 'discarded'].filter(Boolean).join(' '))
  }]
}

export const countFilters = ({ kinds, statuses, session }: Filters): number => [kinds.length, statuses.length, session].filter(Boolean).length

/** The nodes that pass, and as their `context` the ancestors that they hang from. */
export function filtered(nodes: ReadonlyMap<string, ResearchNode>, filters: Filters, current: string | undefined): { shape: Shape; context: Set<string> } {
  const { mode, kinds, statuses, suggestions, discarded } = filters
  const session = filters.session === CURRENT ? current : filters.session
  const isInMode = (node: ResearchNode): boolean => {
    if (!isLive(node)) return discarded
    return mode === 'full' || ((isConfirmed(node) || (suggestions && isSuggestion(node))) && !isArchived(nodes, node.id))
  }
  const isChosen = (node: ResearchNode): boolean =>
    (kinds.length === 0 || kinds.includes(node.kind)) && (statuses.length === 0 || statuses.includes(node.status))
    && (!session || node.sources.some(source => source.session === session))
  const ids = withAncestors(nodes, node => isInMode(node) && isChosen(node))
  const shape = shapeOf(nodes, node => ids.has(node.id) && (discarded || isLive(node)))
  return { shape, context: new Set(shape.rows.flatMap(({ node }) => (isChosen(node) ? [] : [node.id]))) }
}

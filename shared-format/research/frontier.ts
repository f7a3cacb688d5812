import { groupBy } from '../group.ts'
import { descendantsOf, type Graph, isArchived, pathTo, type Shape, shapeOf } from './graph.ts'
import { countShared, retries, termsOf, termsOfNode } from './likeness.ts'
import { isConfirmed, isDeadEnd, isLive, isOpen, isTodo, numberOf, type ResearchEdge, type ResearchNode } from './model.ts'

export type MoveKind = 'settle' | 'verify' | 'overconfident' | 'conclude' | 'retry' | 'decide' | 'answer' | 'propose' | 'rival' | 'split'

/** Something worth doing at a node. `other` is the node that makes it so. */
export interface Move {
  kind: MoveKind
  node: ResearchNode
  other?: ResearchNode
}

export interface HeldBack {
  node: ResearchNode
  deadEnd: ResearchNode
  why: 'under' | 'depends' | 'retries'
}

export interface Frontier {
  moves: Move[]
  heldBack: HeldBack[]
  /** Every dead end under the caller's goal, or in words that the caller's work shares; then the others. The closest come first. */
  avoid: { relevant: ResearchNode[]; others: ResearchNode[] }
}

/** Where the caller stands, and the words of what it is doing. */
export interface Bearing {
  focus?: string
  goal?: string
  about: string
}

const URGENCY: MoveKind[] = ['settle', 'overconfident', 'retry', 'verify', 'conclude', 'decide', 'propose', 'answer', 'rival', 'split']
const SURE = 0.75

interface Survey {
  graph: Graph
  shape: Shape
  edgesTo: Map<string, ResearchEdge[]>
}

function moveAt({ graph, shape, edgesTo }: Survey, node: ResearchNode): Move | undefined {
  const pointing = (...kinds: string[]): ResearchNode[] =>
    (edgesTo.get(node.id) ?? []).flatMap(({ from, kind }) => (kinds.includes(kind) && graph.nodes.get(from)) || []).filter(other => isConfirmed(other) && other.status !== 'abandoned')
  const below = descendantsOf(shape, node.id)
  if (node.kind === 'goal' || node.kind === 'topic') return below.length === 0 && isOpen(node) ? { kind: 'split', node } : undefined
  if (!isTodo(node)) return undefined
  if (node.kind === 'dead_end') return { kind: 'retry', node }
  const [against] = pointing('contradicts')
  if (against) return { kind: 'settle', node, other: against }
  if (node.kind === 'decision') return { kind: 'decide', node }
  if (node.kind === 'question') {
    const answer = below.find(other => other.kind === 'conclusion' || (other.kind === 'hypothesis' && other.closeReason === 'solved'))
    const hypotheses = below.filter(other => other.kind === 'hypothesis' && isOpen(other))
    if (answer) return { kind: 'answer', node, other: answer }
    return hypotheses.length > 1 ? undefined : { kind: hypotheses.length === 0 ? 'propose' : 'rival', node }
  }
  const evidence = [...below.filter(other => other.kind === 'evidence' && other.status !== 'abandoned'), ...pointing('supports', 'refines')]
    .find(other => other.kind === 'evidence' || other.kind === 'conclusion')
  return evidence ? { kind: 'conclude', node, other: evidence } : { kind: (node.confidence ?? 0) >= SURE ? 'overconfident' : 'verify', node }
}

function obstacleTo(graph: Graph, node: ResearchNode, deadEnds: readonly ResearchNode[]): HeldBack | undefined {
  // Reopening a node, or the user's own work on it, is a decision to go on regardless.
  if (node.status === 'active' && (node.updatedBy === 'user' || node.reason)) return undefined
  const path = pathTo(graph.nodes, node.id)
  const above = path.findLast(isDeadEnd)
  if (above) return { node, deadEnd: above, why: 'under' }
  const needed = deadEnds.find(({ id }) => path.some(step => graph.edges.has(`${step.id} depends ${id}`)))
  if (needed) return { node, deadEnd: needed, why: 'depends' }
  const tried = deadEnds.find(deadEnd =>
    retries(node, deadEnd) || graph.edges.has(`${node.id} duplicates ${deadEnd.id}`) || graph.edges.has(`${deadEnd.id} contradicts ${node.id}`))
  return tried && { node, deadEnd: tried, why: 'retries' }
}

export function frontierOf(graph: Graph, { focus, goal, about }: Bearing): Frontier {
  const { nodes } = graph
  const survey = { graph, shape: shapeOf(nodes, isConfirmed), edgesTo: groupBy(graph.edges.values(), ({ to }) => to) }
  const here = [...pathTo(nodes, goal), ...pathTo(nodes, focus)]
  const terms = termsOf([about, ...here.map(({ title }) => title)].join('\n'))
  const closeness = new Map(survey.shape.rows.map(({ node }) => {
    const path = pathTo(nodes, node.id)
    const inWords = path.reduce((sum, step) => sum + countShared(termsOfNode(step), terms), countShared(termsOf(node.reason ?? node.summary.slice(0, 500)), terms))
    return [node, 10 * path.filter(step => here.includes(step)).length + Math.min(inWords, 9)]
  }))
  const near = (node: ResearchNode): number => closeness.get(node) ?? 0
  const deadEnds = [...closeness.keys()].filter(isDeadEnd).sort((a, b) => near(b) - near(a) || numberOf(b) - numberOf(a))

  const moves: Move[] = []
  const heldBack: HeldBack[] = []
  for (const { node } of survey.shape.rows) {
    const move = isArchived(nodes, node.id) ? undefined : moveAt(survey, node)
    const obstacle = move && obstacleTo(graph, node, deadEnds)
    if (obstacle) heldBack.push(obstacle)
    else if (move && pathTo(nodes, node.parentId).every(above => isOpen(above) || !isLive(above) || node.status === 'active')) moves.push(move)
  }
  const rank = ({ node, kind }: Move): number => (near(node) >= 10 ? 0 : 1000) + Number(node.priority?.[1] ?? 2) * 100 + URGENCY.indexOf(kind)
  return {
    moves: moves.sort((a, b) => rank(a) - rank(b) || near(b.node) - near(a.node)),
    heldBack,
    avoid: { relevant: deadEnds.filter(node => near(node) > 0), others: deadEnds.filter(node => near(node) === 0) },
  }
}

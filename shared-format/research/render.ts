import type { CanvasPlan } from '../canvas/plan.ts'
import { groupBy } from '../group.ts'
import { hash } from '../hash.ts'
import type { Block, MarkdownDocument } from '../merge/markdown.ts'
import { connect } from '../render/cards.ts'
import { linkFrom, notePath, type RenderContext, wikiLink } from '../render/context.ts'
import { joined, paragraphs, titleOf } from '../render/phrases.ts'
import { plainLine, safeLine } from '../safe-text/line.ts'
import type { ResearchWords } from '../words/research.ts'
import { type Graph, isArchived, type Shape, shapeOf, withAncestors } from './graph.ts'
import { type EdgeKind, isConfirmed, isDeadEnd, isLive, isSuggestion, type Kind, type ResearchEdge, type ResearchNode } from './model.ts'
import { gistOf, KIND_MARKS, statePhrase } from './phrases.ts'

const CARD_WIDTH = 360
const CITATIONS = 3
/** Markmap drops list levels past 49. */
const DEEPEST = 40
const DEAD_END_COLOR = '1'
const KIND_COLORS: Partial<Record<Kind, string>> = { goal: '6', topic: '6', question: '2', hypothesis: '5', conclusion: '4', decision: '4' }
const EDGE_COLORS: Partial<Record<EdgeKind, string>> = { supports: '4', contradicts: '1' }

/** The part of a research tree that goes into a vault. */
export interface Published {
  rows: Shape['rows']
  edges: ResearchEdge[]
}

/** What is confirmed and not put away, less every word of, and every reference to, an excluded conversation. */
export function publish(graph: Graph, isExcluded: (sessionId: string) => boolean): Published {
  const isAllowed = ({ writers }: { writers: string[] }): boolean => !writers.some(isExcluded)
  const { nodes } = graph
  const cleaned = (node: ResearchNode): ResearchNode => ({ ...node, sources: node.sources.filter(({ session }) => !isExcluded(session)) })
  const ids = withAncestors(nodes, node => isConfirmed(node) && isAllowed(node) && !isArchived(nodes, node.id))
  const rows = shapeOf(nodes, node => ids.has(node.id) && isAllowed(node) && isLive(node) && !isSuggestion(node)).rows
    .map(({ node, depth, parent }) => ({ node: cleaned(node), depth, parent: parent && cleaned(parent) }))
  const shown = new Set(rows.map(({ node }) => node.id))
  return { rows, edges: [...graph.edges.values()].filter(edge => isAllowed(edge) && shown.has(edge.from) && shown.has(edge.to)).sort((a, b) => (a.id < b.id ? -1 : 1)) }
}

/** The turns behind a node that have a note in the vault. */
export function citationsOf(context: RenderContext, { sources }: ResearchNode): (ReturnType<typeof notePath> & { label: string })[] {
  return sources.flatMap(({ session, turn = 0 }) => {
    const branch = context.findBranch(session)
    const place = branch && notePath(context, branch, branch.turns.some(other => other.turn === turn) ? turn : 0)
    return branch && place?.path ? [{ ...place, label: joined(plainLine(titleOf(context.words, branch), 26), turn > 0 && context.words.turn(turn)) }] : []
  }).slice(0, CITATIONS)
}

const markOf = (node: ResearchNode): string => (isDeadEnd(node) ? KIND_MARKS.dead_end : node.kind === 'dead_end' ? '🔁' : KIND_MARKS[node.kind])

export function planResearch(context: RenderContext, words: ResearchWords, { rows, edges }: Published): CanvasPlan {
  const plan: CanvasPlan = { cards: [], edges: [] }
  const cardId = (id: string): string => hash('research', id)
  for (const { node, parent } of rows) {
    const [source] = node.sources
    connect(plan, {
      id: cardId(node.id),
      text: paragraphs(
        `${markOf(node)} ${joined(words.kinds[node.kind], statePhrase(words, node), node.id)}\n**${safeLine(node.title)}**`,
        safeLine(gistOf(node), 280),
        citationsOf(context, node).map(({ path, label, anchor }) => wikiLink(path, label, anchor)).join('\n'),
      ),
      width: CARD_WIDTH,
      color: isDeadEnd(node) ? DEAD_END_COLOR : KIND_COLORS[node.kind],
      place: parent ? { at: 'beside', of: cardId(parent.id) } : { at: 'start' },
      ref: source && context.findBranch(source.session) && source,
    })
  }
  // Colour is kept for the typed edges, and one of those between a parent and its child takes the place of the plain one.
  const typed = new Set(edges.flatMap(({ from, to }) => [cardId(from) + cardId(to), cardId(to) + cardId(from)]))
  plan.edges = plan.edges.filter(({ fromNode, toNode }) => !typed.has(fromNode + toNode)).map(edge => ({ ...edge, color: undefined }))
  const places = new Map(rows.map(({ node, depth }) => [node.id, depth]))
  for (const { id, from, to, kind } of edges) {
    const step = Math.sign((places.get(to) ?? 0) - (places.get(from) ?? 0))
    const [fromSide, toSide] = [step < 0 ? 'left' : 'right', step > 0 ? 'left' : 'right'] as const
    plan.edges.push({ id: hash('research', id), fromNode: cardId(from), fromSide, toNode: cardId(to), toSide, color: EDGE_COLORS[kind] ?? '6', label: words.edges[kind] })
  }
  if (rows.length === 0) plan.cards.push({ id: cardId(''), text: words.nothingRecorded, width: CARD_WIDTH, place: { at: 'start' } })
  return plan
}

export function renderResearchOutline(context: RenderContext, words: ResearchWords, id: string, title: string, { rows, edges }: Published): MarkdownDocument {
  const path = context.pathOf(id)
  const titles = new Map(rows.map(({ node }) => [node.id, node.title]))
  const leaving = groupBy(edges, ({ from }) => from)
  const blocks = rows.map(({ node, depth }): Block => {
    const indent = '  '.repeat(Math.min(depth, DEEPEST))
    const label = joined(`${markOf(node)} **${safeLine(node.title)}**`, words.kinds[node.kind], statePhrase(words, node), node.id)
    const links = (leaving.get(node.id) ?? []).map(({ kind, to, note }) => joined(`→ ${words.edges[kind]} ${to} ${plainLine(titles.get(to) ?? '', 60)}`, note))
    const under = [node.digest, node.summary, node.reason, ...links].flatMap(text => (text ? [`${indent}  - ${safeLine(text, 600)}`] : []))
    return { id: node.id, style: 'item', text: [`${indent}- ${label}${citationsOf(context, node).map(place => linkFrom(path, place)).join('')}`, ...under].join('\n') }
  })
  const head = [{ id: 'head', text: `# ${safeLine(title)}` }, ...(rows.length === 0 ? [{ id: 'empty', text: words.nothingRecorded }] : [])]
  return { id, properties: { markmap: { maxWidth: 360, colorFreezeLevel: 3 } }, blocks: [...head, ...blocks] }
}

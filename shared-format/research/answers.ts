import type { ReadArguments } from '../contract/research.ts'
import { groupBy } from '../group.ts'
import { RouteError } from '../route-error.ts'
import type { ResearchWords } from '../words/research.ts'
import type { ToolWords } from '../words/research-tools.ts'
import { type Bearing, type Frontier, frontierOf, type Move } from './frontier.ts'
import { descendantsOf, edgesAt, type Graph, isArchived, pathTo, type Shape, shapeOf, withAncestors } from './graph.ts'
import { nodeLine, pathLine, quoted, reasonedLine, section, topicLine } from './lines.ts'
import { isConfirmed, isDeadEnd, isLive, isSuggestion, isTodo, type Kind, LIMITS, type ResearchNode } from './model.ts'
import { search } from './search.ts'

/** One call of `explore_tree`. */
export interface Reading {
  graph: Graph
  words: ToolWords
  errors: ResearchWords['errors']
  args: ReadArguments
  bearing: Bearing
}

const MOST_ROWS = 60
const BRIEF_CHARS = 1200
const LEAF_ROOTS: Kind[] = ['question', 'hypothesis', 'decision', 'conclusion', 'dead_end']

function named({ graph, args, errors, bearing }: Reading): ResearchNode {
  const id = args.id || args.focus || bearing.focus
  if (!id) throw new RouteError(400, 'bad-request', errors.needs(args.action, 'id'))
  const node = graph.nodes.get(id)
  if (!node) throw new RouteError(404, 'node-not-found', errors.noNode(id))
  return node
}

const isInScope = ({ graph, args, bearing }: Reading, node: ResearchNode): boolean =>
  args.scope === 'workspace' || pathTo(graph.nodes, node.id)[0] === pathTo(graph.nodes, bearing.focus)[0]

/** What is confirmed, with the goals and other nodes that it hangs from. */
function recorded(reading: Reading): Shape {
  const { graph: { nodes }, args } = reading
  const ids = withAncestors(nodes, node => isConfirmed(node) && isInScope(reading, node) && (args.archived === true || !isArchived(nodes, node.id)))
  return shapeOf(nodes, node => ids.has(node.id) && isLive(node) && !isSuggestion(node))
}

const newest = ({ rows }: Shape, passes: (node: ResearchNode) => boolean): ResearchNode[] =>
  rows.map(({ node }) => node).filter(passes).sort((a, b) => b.updatedAt - a.updatedAt)

function frontierFor(reading: Reading): Frontier {
  const whole = frontierOf(reading.graph, reading.bearing)
  return { ...whole, moves: whole.moves.filter(({ node }) => isInScope(reading, node)), heldBack: whole.heldBack.filter(({ node }) => isInScope(reading, node)) }
}

const moveLine = (words: ToolWords, { kind, node, other }: Move, columns?: number): string => `${nodeLine(words, node, columns)}: ${words.moves[kind](other?.id ?? '')}`

function countsLine({ graph, words }: Reading): string {
  const nodes = [...graph.nodes.values()]
  const count = (passes: (node: ResearchNode) => boolean): number => nodes.filter(passes).length
  return words.counts(count(isConfirmed), count(isTodo), count(isDeadEnd), count(isSuggestion))
}

const focusLines = ({ graph, words, bearing }: Reading): string[] => (bearing.focus ? [`${words.focus} ${pathLine(pathTo(graph.nodes, bearing.focus))}`] : [])

function avoidLines(words: ToolWords, { avoid }: Frontier, others: number): string[] {
  return [
    ...section(words, words.avoid, avoid.relevant.map(node => reasonedLine(words, node))),
    ...section(words, words.otherDeadEnds, avoid.others.map(node => reasonedLine(words, node)), others),
  ]
}

function treeLines({ graph, words }: Reading, shape: Shape, roots: readonly ResearchNode[], depth: number): string[] {
  const confirmed = shapeOf(graph.nodes, node => isConfirmed(node) || node.kind === 'topic')
  // Level by level, so that one large branch cannot use up all the rows.
  const depths = new Map(roots.slice(-MOST_ROWS).map(node => [node, 1]))
  for (const [node, at] of depths) if (at < depth) for (const child of shape.children(node.id)) if (depths.size < MOST_ROWS) depths.set(child, at + 1)
  const lines = shape.rows.filter(({ node }) => depths.has(node)).map(({ node }) => {
    const hidden = shape.children(node.id).filter(child => !depths.has(child)).length
    const line = node.kind === 'topic' ? topicLine(words, confirmed, node) : isDeadEnd(node) ? reasonedLine(words, node, 160) : nodeLine(words, node)
    return `${'  '.repeat((depths.get(node) ?? 1) - 1)}${line}${hidden > 0 ? ` [+${hidden}]` : ''}`
  })
  return roots.length > MOST_ROWS ? [...lines, words.more(roots.length - MOST_ROWS)] : lines
}

const everything = ({ graph: { nodes }, args }: Reading): Shape => shapeOf(nodes, node => isLive(node) && (args.archived === true || !isArchived(nodes, node.id)))

function detailLines(reading: Reading, node: ResearchNode): string[] {
  const { graph, words } = reading
  const text = (name: string, value: string | undefined): string[] => (value ? [`${name}: ${quoted(value, 2 * LIMITS.summary)}`] : [])
  const edges = edgesAt(graph.edges.values(), node.id).map(({ id, from, to, note }) =>
    `${id} ${quoted(graph.nodes.get(from === node.id ? to : from)?.title ?? '', 80)}${note && ` — ${quoted(note)}`}`)
  return [
    nodeLine(words, node),
    ...(node.parentId ? [`${words.path} ${pathLine(pathTo(graph.nodes, node.parentId))}`] : []),
    ...text('summary', node.summary), ...text('reason', node.reason), ...text('digest', node.digest), ...text('tags', node.tags.join(', ')),
    words.authorship(node.version, node.createdBy, node.updatedBy),
    ...section(words, words.sources, node.sources.map(({ session, turn }) => words.source(quoted(session), turn)), 5),
    ...section(words, 'refs:', node.refs.map(({ kind, value, label }) => `${kind} ${quoted(value)}${label ? ` ${quoted(label)}` : ''}`)),
    ...section(words, words.edges, edges, 20),
  ]
}

/** Dead ends come first and get most of the room: they are what a conversation cannot find out cheaply. */
function brief(reading: Reading): string[] {
  const { words } = reading
  const shape = recorded(reading)
  const { avoid, moves } = frontierFor(reading)
  const parts: [heading: string, lines: string[], share: number][] = [
    [words.avoid, [...avoid.relevant, ...avoid.others].map(node => reasonedLine(words, node, 110)), 0.55],
    [words.next, moves.map(move => moveLine(words, move, 80)), 0.5],
    [words.conclusions, newest(shape, node => node.kind === 'conclusion').map(node => nodeLine(words, node, 100)), 0.6],
    [words.topics, newest(shape, node => node.kind === 'topic').map(node => topicLine(words, shape, node, 70)), 1],
  ]
  let room = BRIEF_CHARS - words.frame.length - 1
  return parts.flatMap(([heading, lines, share], n) => {
    const allowed = parts.slice(n + 1).some(([, later]) => later.length > 0) ? room * share : room
    const size = (limit: number): number => section(words, heading, lines, limit).join('\n').length + 1
    let limit = 0
    while (limit < lines.length && size(limit + 1) <= allowed) limit++
    if (limit === 0) return []
    room -= size(limit)
    return section(words, heading, lines, limit)
  })
}

const ANSWERS: Record<ReadArguments['action'], (reading: Reading) => string[]> = {
  brief,

  overview(reading) {
    const { graph, words, args: { limit = 8 } } = reading
    const shape = recorded(reading)
    const frontier = frontierFor(reading)
    const todos = frontier.moves.map(({ node }) => node).filter(isTodo)
    const blocked = new Set(frontier.heldBack.map(({ node }) => node))
    const lines = (nodes: readonly ResearchNode[]): string[] => nodes.map(node => nodeLine(words, node))
    const artifacts = [...graph.nodes.values()].filter(node => node.kind === 'artifact' && isLive(node) && isInScope(reading, node)).reverse()
    return [
      countsLine(reading), ...focusLines(reading),
      ...section(words, words.goals, lines(newest(shape, node => node.kind === 'goal')), limit),
      ...section(words, words.todos, lines([...todos, ...newest(shape, node => isTodo(node) && !todos.includes(node) && !blocked.has(node))]), limit),
      ...section(words, words.avoid, [...frontier.avoid.relevant, ...frontier.avoid.others].map(node => reasonedLine(words, node)), limit),
      ...section(words, words.conclusions, newest(shape, node => node.kind === 'conclusion').map(node => reasonedLine(words, node)), limit),
      ...section(words, words.recent, lines(newest(shape, node => !isTodo(node) && !isDeadEnd(node) && node.kind !== 'goal' && node.kind !== 'conclusion')), limit),
      ...section(words, words.artifacts, lines(artifacts.filter(node => !isConfirmed(node))), Math.min(limit, 6)),
    ]
  },

  trunk(reading) {
    const { rows } = recorded(reading)
    const ids = new Set(rows.flatMap(({ node, parent }) => {
      const isUnderTrunk = !parent || parent.kind === 'goal' || parent.kind === 'topic'
      return node.kind === 'goal' || node.kind === 'topic' || isDeadEnd(node) || (isUnderTrunk && LEAF_ROOTS.includes(node.kind)) ? [node.id] : []
    }))
    const top = reading.args.id ? named(reading) : undefined
    const shape = shapeOf(reading.graph.nodes, node => ids.has(node.id) || node === top)
    return treeLines(reading, shape, top ? [top] : shape.children(), reading.args.depth ?? 8)
  },

  frontier(reading) {
    const { words, args } = reading
    const frontier = frontierFor(reading)
    const heldBack = frontier.heldBack.map(({ node, why, deadEnd }) => `${nodeLine(words, node)}: ${words.held[why](deadEnd.id)}`)
    const moves = section(words, words.next, frontier.moves.map(move => moveLine(words, move)), args.limit ?? 6)
    const idle = [...reading.graph.nodes.values()].some(isConfirmed) ? words.nothingOpen : words.nothingYet
    return [...focusLines(reading), ...avoidLines(words, frontier, 12), ...(moves.length > 0 ? moves : [idle]), ...section(words, words.heldBack, heldBack, 12)]
  },

  walk(reading) {
    const { graph, words } = reading
    const node = named(reading)
    const shape = shapeOf(graph.nodes, other => other === node || isConfirmed(other) || (other.kind === 'goal' && isLive(other)))
    const frontier = frontierOf(graph, { ...reading.bearing, focus: node.id })
    const inside = new Set([node, ...descendantsOf(shape, node.id)])
    const moves = frontier.moves.filter(move => inside.has(move.node))
    const parent = shape.rows.find(row => row.node === node)?.parent
    const sized = (other: ResearchNode): string => `${nodeLine(words, other)}${shape.children(other.id).length > 0 ? ` [+${descendantsOf(shape, other.id).length}]` : ''}`
    return [
      reasonedLine(words, node), `${words.path} ${pathLine(pathTo(graph.nodes, node.id))}`,
      ...section(words, words.children, shape.children(node.id).map(sized), 20),
      ...section(words, words.siblings, parent ? shape.children(parent.id).filter(other => other !== node).map(sized) : [], 10),
      ...section(words, words.avoid, frontier.avoid.relevant.map(other => reasonedLine(words, other)), 10),
      ...section(words, moves.length > 0 ? words.next : words.elsewhere, (moves.length > 0 ? moves : frontier.moves.slice(0, 1)).map(move => moveLine(words, move)), 6),
      words.howToAdd(node.id),
    ]
  },

  find(reading) {
    const { graph, words, args } = reading
    if (!args.query?.trim()) throw new RouteError(400, 'bad-request', reading.errors.needs('find', 'query'))
    const hits = search([...graph.nodes.values()].filter(node => !node.mergedInto && isInScope(reading, node)), args.query)
    return hits.length > 0 ? section(words, words.matches, hits.map(node => reasonedLine(words, node, 200)), args.limit ?? 10) : [words.noMatches]
  },

  node(reading) {
    const node = named(reading)
    const children = everything(reading).children(node.id).map(child => nodeLine(reading.words, child))
    return [...detailLines(reading, node), ...section(reading.words, reading.words.children, children, 20)]
  },

  path: reading => pathTo(reading.graph.nodes, named(reading).id).map((node, depth) => `${'  '.repeat(Math.min(depth, 20))}${nodeLine(reading.words, node)}`),

  tree(reading) {
    const shape = reading.args.id ? everything(reading) : recorded(reading)
    return [countsLine(reading), ...treeLines(reading, shape, reading.args.id ? [named(reading)] : shape.children(), reading.args.depth ?? 3)]
  },

  subtree(reading) {
    const node = named(reading)
    return [...detailLines(reading, node), ...treeLines(reading, everything(reading), [node], reading.args.depth ?? 4)]
  },

  stats(reading) {
    const { graph, words } = reading
    const nodes = [...graph.nodes.values()].filter(node => !node.mergedInto && isInScope(reading, node))
    const tally = (field: 'kind' | 'status' | 'standing' | 'createdBy' | 'updatedBy'): string =>
      `${field}: ${[...groupBy(nodes, node => node[field])].map(([value, group]) => `${value} ${group.length}`).join(', ')}`
    const unverified = frontierFor(reading).moves.filter(({ kind }) => kind === 'verify' || kind === 'overconfident').length
    return [
      countsLine(reading), ...(nodes.length > 0 ? (['kind', 'status', 'standing', 'createdBy', 'updatedBy'] as const).map(tally) : []),
      words.tallies(graph.edges.size, nodes.filter(({ sources }) => sources.length > 1).length, unverified),
    ]
  },
}

/** The lines that answer a call. None if there is nothing to tell. */
export const answer = (reading: Reading): string[] => ANSWERS[reading.args.action](reading)

import type { Command, NewNode } from '../contract/research.ts'
import { RouteError } from '../route-error.ts'
import { cite, connect, create, type Draft, edgeId, need, patch, put, reparent, union } from './draft.ts'
import { edgesAt, pathTo } from './graph.ts'
import { normalised, repeats } from './likeness.ts'
import { type CloseReason, isLive, isOpen, type Kind, LIMITS, type ResearchNode } from './model.ts'

/** Where the caller is in the tree. */
export interface Place {
  focus?: string
  goal?: string
}

/** Without a `parentId`, a node goes under the nearest node at or above the focus that is of a broader kind. */
const BREADTH: Partial<Record<Kind, number>> = { goal: 4, topic: 3, question: 2, hypothesis: 1, decision: 1 }
const breadthOf = (kind: Kind): number => BREADTH[kind] ?? 0

const refusal = (code: string, message: string): RouteError => new RouteError(400, code, message)

function required<Key extends keyof Command>({ words }: Draft, command: Command, key: Key): NonNullable<Command[Key]> {
  const value = command[key]
  if (value === undefined || (value === '' && key !== 'parentId')) throw refusal('bad-request', words.errors.needs(command.action, key))
  return value
}

/** A node that may be built on. Doing so on purpose accepts a suggestion. */
function adopt(draft: Draft, id: string): ResearchNode {
  const { mergedInto, standing, reason } = need(draft, id)
  if (mergedInto) throw new RouteError(409, 'merged', draft.words.errors.merged(id, mergedInto))
  if (standing === 'rejected') throw new RouteError(409, 'rejected', draft.words.errors.rejected(id, reason ?? ''))
  return patch(draft, id, standing === 'suggested' ? { standing: 'recorded' } : {})
}

function checkVersion(draft: Draft, id: string | undefined, expected: number | undefined): void {
  if (id === undefined || expected === undefined) return
  const { version } = need(draft, id)
  if (version !== expected) throw new RouteError(409, 'stale-revision', draft.words.errors.stale(id, expected, version))
}

function appended({ words }: Draft, summary: string, more: string | undefined): string {
  const text = !more || summary.includes(more) ? summary : [summary, more].filter(Boolean).join('\n')
  if (text.length > LIMITS.summary) throw refusal('too-long', words.errors.summaryFull(LIMITS.summary))
  return text
}

const usualReason = (kind: Kind): CloseReason =>
  (kind === 'dead_end' ? 'dead_end' : breadthOf(kind) > 0 && kind !== 'decision' ? 'solved' : kind === 'step' || kind === 'action' ? 'completed' : 'recorded')

/** The given fields, with status and close reason made to agree. */
function contentOf(input: Partial<NewNode>, kind: Kind, old?: ResearchNode): Partial<ResearchNode> {
  const { title, summary, confidence, priority, tags, refs, digest, stepId, closeReason, resolutionBy } = input
  const fields = { kind, title, summary, confidence, priority, tags, refs, digest, stepId, resolutionBy }
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
  const status = input.status ?? (closeReason && (old && !isOpen(old) ? old.status : 'done'))
  if (!status) {
    if (old && kind === 'dead_end' && old.kind !== kind) return { ...given, status: 'abandoned', closeReason: 'dead_end' }
    return old?.kind === 'dead_end' && kind !== 'dead_end' ? { ...given, status: 'open', closeReason: undefined } : given
  }
  if (status === 'open' || status === 'active') return { ...given, status, closeReason: undefined, resolutionBy: undefined }
  const givenUp = breadthOf(kind) > 0 || kind === 'dead_end' ? 'dead_end' : 'aborted'
  const kept = status === old?.status ? old.closeReason : undefined
  return { ...given, status, closeReason: closeReason ?? kept ?? (status === 'abandoned' ? givenUp : usualReason(kind)) }
}

function parentFor({ graph }: Draft, kind: Kind, from: string | undefined, goal: string | undefined): string | undefined {
  const fits = (node: ResearchNode): boolean => isLive(node) && breadthOf(node.kind) > breadthOf(kind)
  return (pathTo(graph.nodes, from).findLast(fits) ?? pathTo(graph.nodes, goal).findLast(fits))?.id
}

/** A record replaces an extracted guess at the same thing, and joins an earlier record of it. */
function addNode(draft: Draft, input: NewNode, parentId: string | undefined, isPlaced: boolean): ResearchNode {
  const { graph } = draft
  const content = contentOf(input, input.kind)
  const above = new Set(pathTo(graph.nodes, parentId).map(({ id }) => id))
  const candidates = [...graph.nodes.values()].filter(node => node.kind === input.kind && isLive(node) && !above.has(node.id))
  const goesAnywhere = input.kind === 'dead_end' || (!isPlaced && breadthOf(input.kind) > 0)
  const twin = candidates.find(node =>
    node.standing === 'recorded' && !node.archived && (goesAnywhere || node.parentId === parentId) && normalised(node.title) === normalised(input.title))
  const guess = candidates.filter(node => node.standing !== 'recorded' && node.kind !== 'step' && node.kind !== 'action').find(repeats(input.title))

  let node: ResearchNode
  if (twin) {
    // Its state may be the user's correction, which saying the same again does not overrule.
    const state = twin.updatedBy === 'user' ? {} : content
    const lists = { tags: union(twin.tags, input.tags ?? []).slice(0, LIMITS.tags), refs: union(twin.refs, input.refs ?? []).slice(0, LIMITS.refs) }
    node = cite(draft, patch(draft, twin.id, { ...state, ...lists, title: twin.title, summary: appended(draft, twin.summary, input.summary) }).id)
  } else if (guess) node = cite(draft, patch(draft, guess.id, { ...content, parentId, standing: 'recorded', archived: undefined }).id)
  else node = create(draft, { ...content, kind: input.kind, title: input.title, parentId, standing: 'recorded' })
  for (const child of input.children ?? []) addNode(draft, child, node.id, true)
  return node
}

function add(draft: Draft, command: Command, { focus, goal }: Place): ResearchNode {
  const [kind, title] = [required(draft, command, 'kind'), required(draft, command, 'title')]
  const named = command.parentId ? need(draft, command.parentId) : undefined
  const isPlaced = command.parentId !== undefined
  const goesUnderNamed = isPlaced && !(kind === 'topic' && named && breadthOf(named.kind) < breadthOf('topic'))
  const parentId = goesUnderNamed ? named?.id : parentFor(draft, kind, named?.id ?? focus, goal)
  checkVersion(draft, parentId, command.expectedRevision)
  if (parentId !== undefined) adopt(draft, parentId)
  const summary = command.reason ? appended(draft, command.summary ?? '', command.reason) : command.summary
  return addNode(draft, { ...command, kind, title, summary }, parentId, isPlaced)
}

function merge(draft: Draft, kept: ResearchNode, command: Command): ResearchNode {
  const { graph, words } = draft
  const dropped = adopt(draft, required(draft, command, 'dropId'))
  const { closeReason = 'duplicate', reason } = command
  if (dropped.id === kept.id) throw refusal('bad-request', words.errors.sameNode)
  if (closeReason !== 'duplicate' && closeReason !== 'superseded') throw refusal('bad-request', words.errors.closeReason('duplicate, superseded'))
  if (pathTo(graph.nodes, kept.id).some(({ id }) => id === dropped.id)) reparent(draft, kept.id, dropped.parentId)
  for (const child of [...graph.nodes.values()]) if (child.parentId === dropped.id) reparent(draft, child.id, kept.id)
  for (const edge of edgesAt(graph.edges.values(), dropped.id)) {
    const [from, to] = [edge.from === dropped.id ? kept.id : edge.from, edge.to === dropped.id ? kept.id : edge.to]
    put(draft, edge.id, undefined)
    if (from !== to) connect(draft, from, edge.kind, to, edge.note, edge.writers)
  }
  patch(draft, dropped.id, { status: 'abandoned', closeReason, reason, mergedInto: kept.id })
  return patch(draft, kept.id, {
    standing: 'recorded',
    summary: kept.summary || dropped.summary,
    tags: union(kept.tags, dropped.tags).slice(0, LIMITS.tags),
    refs: union(kept.refs, dropped.refs).slice(0, LIMITS.refs),
    sources: union(kept.sources, dropped.sources).slice(0, LIMITS.sources),
    writers: dropped.writers,
  })
}

function changeNode(draft: Draft, node: ResearchNode, command: Command, { goal }: Place): ResearchNode {
  const { errors } = draft.words
  const { id, kind } = node
  const { reason } = command
  const record = (fields: Partial<ResearchNode>): ResearchNode => patch(draft, id, { ...fields, standing: 'recorded' })
  const moveTo = (parentId: string | undefined): ResearchNode => reparent(draft, id, parentId ? adopt(draft, parentId).id : undefined)

  switch (command.action) {
    case 'close': {
      if (!command.closeReason && (kind === 'question' || kind === 'hypothesis')) throw refusal('bad-request', errors.closeReason('solved, dead_end'))
      return record({ status: 'done', closeReason: command.closeReason ?? usualReason(kind), resolutionBy: command.resolutionBy, reason: reason ?? (isOpen(node) ? undefined : node.reason) })
    }
    case 'reopen':
      return record({ status: 'active', closeReason: undefined, resolutionBy: undefined, archived: undefined, reason: kind === 'dead_end' ? required(draft, command, 'reason') : reason })
    case 'merge':
      return merge(draft, node, command)
    case 'move':
      return moveTo(required(draft, command, 'parentId'))
    case 'promote': {
      if (kind === 'goal' || kind === 'step' || kind === 'action') throw refusal('bad-request', errors.notPromotable(id))
      const above = pathTo(draft.graph.nodes, node.parentId).findLast(other => isLive(other) && breadthOf(other.kind) >= breadthOf('topic'))
      moveTo(command.parentId ?? above?.id ?? (pathTo(draft.graph.nodes, goal).some(other => other.id === id) ? undefined : parentFor(draft, 'topic', goal, goal)))
      return record({ kind: 'topic' })
    }
    case 'digest':
      if (kind !== 'topic') throw refusal('not-topic', errors.notTopic(id))
      return record({ digest: required(draft, command, 'digest') })
    case 'archive':
      return patch(draft, id, { archived: command.unarchive ? undefined : true })
    default:
      if (command.parentId !== undefined) moveTo(command.parentId)
      return record({ ...contentOf(command, command.kind ?? kind, node), summary: appended(draft, command.summary ?? node.summary, reason) })
  }
}

/** Carries out what a model or the user asked for, and returns the node that it is about. */
export function runCommand(draft: Draft, command: Command, place: Place = {}): ResearchNode {
  const { action, edgeKind = 'related' } = command
  if (action === 'add') return add(draft, command, place)
  if (action === 'link' || action === 'unlink') {
    const [from, to] = [required(draft, command, 'from'), required(draft, command, 'to')]
    if (from === to) throw refusal('bad-request', draft.words.errors.sameNode)
    if (action === 'link') connect(draft, adopt(draft, from).id, edgeKind, adopt(draft, to).id, command.note)
    else if (draft.graph.edges.has(edgeId(from, edgeKind, to))) put(draft, edgeId(from, edgeKind, to), undefined)
    return need(draft, from)
  }
  const id = required(draft, command, 'id')
  checkVersion(draft, id, command.expectedRevision)
  const node = need(draft, id)
  if (action === 'accept') return patch(draft, id, { standing: 'recorded', reason: node.standing === 'rejected' ? undefined : node.reason })
  if (action === 'reject') return patch(draft, id, { standing: 'rejected', reason: command.reason })
  // Putting a suggestion away is no vote for it.
  return changeNode(draft, action === 'archive' ? node : adopt(draft, id), command, place)
}

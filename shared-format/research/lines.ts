import { plainLine } from '../safe-text/line.ts'
import type { ToolWords } from '../words/research-tools.ts'
import type { Draft } from './draft.ts'
import { descendantsOf, pathTo, type Shape } from './graph.ts'
import { repeats, retries } from './likeness.ts'
import { isDeadEnd, isOpen, isSuggestion, type JournalEntry, type ResearchNode } from './model.ts'

// The lines that a model reads. Whatever anyone wrote is quoted on one line, so that it cannot pass for the tool's own words.

const STATUS_MARKS = { open: '○', active: '◐', done: '●', abandoned: '✗' }
const REASON_COLUMNS = 300

export const quoted = (text: string, columns = 400): string => JSON.stringify(plainLine(text, columns))

export function nodeLine(words: ToolWords, node: ResearchNode, columns?: number): string {
  const notes = [
    node.closeReason !== node.kind && node.closeReason !== 'recorded' && node.closeReason !== 'completed' && node.closeReason,
    node.kind === 'dead_end' && node.status === 'active' && words.reopened,
    node.priority,
    node.confidence !== undefined && `p=${node.confidence}`,
    node.sources.length > 1 && `×${node.sources.length}`,
    isSuggestion(node) && words.suggestion,
    node.standing === 'rejected' && words.rejected,
    node.mergedInto && `→ ${node.mergedInto}`,
    node.archived && words.archived,
  ].filter(Boolean)
  return `${node.id} ${STATUS_MARKS[node.status]} ${node.kind} ${quoted(node.title, columns)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`
}

export function reasonedLine(words: ToolWords, node: ResearchNode, columns = REASON_COLUMNS): string {
  const texts = [node.reason, node.digest, node.summary].flatMap(text => (text ? [quoted(text, columns)] : [])).join(' — ')
  return `${nodeLine(words, node, columns)}${texts && ` ${isDeadEnd(node) ? words.because : '—'} ${texts}`}`
}

export const pathLine = (path: readonly ResearchNode[]): string => path.slice(-12).map(node => `${node.id} ${quoted(node.title, 60)}`).join(' › ')

/** Nothing if there are no lines. */
export function section(words: ToolWords, heading: string, lines: readonly string[], limit = Infinity): string[] {
  if (lines.length === 0) return []
  return [heading, ...lines.slice(0, limit).map(line => `- ${line}`), ...(lines.length > limit ? [`- ${words.more(lines.length - limit)}`] : [])]
}

/** What a topic holds: in its own words if it has any, and else by what is under it. */
export function topicLine(words: ToolWords, shape: Shape, topic: ResearchNode, columns = 160): string {
  const below = descendantsOf(shape, topic.id).filter(({ kind }) => kind === 'question' || kind === 'hypothesis' || kind === 'decision')
  const digest = topic.digest ?? shape.children(topic.id).slice(0, 3).map(({ title }) => title).join('; ')
  const progress = below.length > 0 ? ` ${words.progress(below.filter(node => !isOpen(node)).length, below.length)}` : ''
  return `${nodeLine(words, topic, columns)}${progress}${digest ? ` — ${quoted(digest, columns)}` : ''}`
}

/** The latest thing that the user has done to each node, oldest first. Turning down a suggestion that no model was shown is no news. */
export function correctionLines(words: ToolWords, nodes: ReadonlyMap<string, ResearchNode>, entries: readonly JournalEntry[]): string[] {
  const lines = new Map<string, string>()
  for (const { action, subject = '', changes } of entries) {
    const node = nodes.get(subject)
    const own = changes.find(({ id }) => id === subject)
    const edge = (action === 'link' || action === 'unlink') && changes.find(({ id }) => id.includes(' '))?.id
    const wasUnseen = node ? isSuggestion(node) || (own?.before?.standing === 'suggested' && action === 'reject' && node.sources.length < 2) : !own
    if (wasUnseen || node?.standing === 'automatic') continue
    lines.delete(edge || subject)
    const state = edge || (node ? reasonedLine(words, node) : words.removed(subject))
    lines.set(edge || subject, `${action}${action === 'move' ? ` → ${node?.parentId ?? words.root}` : ''}: ${state}`)
  }
  return [...lines.values()]
}

/** What a record did, with a warning if it goes over old ground. */
export function receiptLines(words: ToolWords, { graph, before }: Draft, action: string, node: ResearchNode): string[] {
  const all = [...graph.nodes.values()]
  const added = action === 'add' ? [node, ...all.filter(other => other !== node && before.has(other.id) && pathTo(graph.nodes, other.id).includes(node))] : []
  const failed = all.filter(other => isDeadEnd(other) && !added.includes(other) && added.some(plan => retries(plan, other) || pathTo(graph.nodes, plan.id).includes(other)))
  const rejected = added.flatMap(({ title }) => all.filter(other => other.standing === 'rejected').filter(repeats(title)))
  return [
    `${before.size > 0 ? words.recorded(action, node.version) : words.unchanged} ${nodeLine(words, node)}`,
    ...(node.parentId ? [`${words.path} ${pathLine(pathTo(graph.nodes, node.parentId))}`] : []),
    ...(action === 'add' && before.get(node.id) ? [words.joined] : []),
    ...section(words, words.children, added.slice(1).map(child => nodeLine(words, child)), 100),
    ...section(words, words.edges, [...before.keys()].filter(id => graph.edges.has(id)), 20),
    ...section(words, words.retried, failed.map(other => reasonedLine(words, other)), 5),
    ...section(words, words.wasRejected, rejected.map(other => reasonedLine(words, other)), 5),
  ]
}

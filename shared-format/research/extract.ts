import { hash } from '../hash.ts'
import type { Item, Turn } from '../model.ts'
import { toolsPhrase, turnLabel } from '../render/phrases.ts'
import { plainLine } from '../safe-text/line.ts'
import type { FileWords } from '../words/files.ts'
import { cite, create, type Draft, patch, remove } from './draft.ts'
import { byKey, survivorOf } from './graph.ts'
import { type Idea, ideasIn } from './ideas.ts'
import { countShared, findRepeat, normalised, termsOf } from './likeness.ts'
import { LIMITS, type ResearchNode } from './model.ts'

const ARTIFACTS_PER_TURN = 20

const isOurTool = (name: string): boolean => /^(?:grove_)?explore_tree(?:_record)?$/.test(name)

/** The same prompt in another conversation is the same goal. */
export function noteGoal(draft: Draft, title: string): ResearchNode {
  const key = `goal ${hash(normalised(title))}`
  const known = survivorOf(draft.graph, byKey(draft.graph, key)?.id)
  return known ? cite(draft, known.id) : create(draft, { kind: 'goal', title: plainLine(title, LIMITS.title), standing: 'automatic', key })
}

/**
 * Adds ideas as suggestions. One that the tree already has, even as rejected, only gains a source; and not even that if the turn
 * has read the tree or a bring-back, since an echo is no second opinion.
 */
export function noteIdeas(draft: Draft, ideas: readonly Idea[], items: readonly Item[], parentId: string | undefined): void {
  const { graph } = draft
  const brought = items.flatMap(item => (item.kind === 'bring-back' ? [termsOf(item.text)] : []))
  const mayEcho = brought.length > 0 || items.some(item => item.kind === 'tool' && isOurTool(item.name))
  for (const { kind, title } of ideas) {
    const terms = termsOf(title)
    if (brought.some(text => countShared(terms, text) >= 0.7 * terms.size)) continue
    // The key still finds it after the user has reworded it.
    const key = `idea ${hash(kind, normalised(title))}`
    const known = survivorOf(graph, (byKey(graph, key) ?? findRepeat(graph, kind, title))?.id)
    if (!known) create(draft, { kind, title, parentId, standing: 'suggested', key })
    else if (!mayEcho) cite(draft, known.id)
  }
}

export const reasoningOf = (items: readonly Item[]): string => items.flatMap(item => (item.kind === 'assistant' ? [item.reasoning] : [])).join('\n')

/** Notes one finished turn. Returns false, and notes nothing, for a bring-back or a copy of a turn that has been noted. */
export function noteTurn(draft: Draft, words: FileWords, turn: Turn, items: readonly Item[], under: { goal?: string; topic?: string }): boolean {
  const key = `step ${turn.key}`
  if (turn.trigger === 'bring-back' || byKey(draft.graph, key)) return false
  const done = { standing: 'automatic', status: 'done', closeReason: 'completed' } as const
  const step = create(draft, {
    ...done, ...(turn.status !== 'completed' && { status: 'abandoned', closeReason: 'aborted' }),
    kind: 'step', title: plainLine(turnLabel(words, turn), LIMITS.title), parentId: under.goal, key,
  })
  const tools = turn.tools.filter(([name]) => !isOurTool(name))
  if (tools.length > 0) {
    const stats = { ...turn.stats, toolCalls: tools.reduce((sum, [, calls]) => sum + calls, 0) }
    const failures = items.flatMap(item => (item.kind === 'tool' && item.failed && !isOurTool(item.name) ? [`❌ ${plainLine(`${item.name} ${item.subject}`, 120)}`] : []))
    const title = plainLine(toolsPhrase(words, { ...turn, tools, stats }), LIMITS.title)
    const action = create(draft, { ...done, kind: 'action', title, summary: failures.slice(0, 5).join('\n'), parentId: step.id })
    for (const file of turn.files.slice(0, ARTIFACTS_PER_TURN)) {
      const [path, fileKey] = [plainLine(file, LIMITS.title), `file ${hash(file)}`]
      const known = byKey(draft.graph, fileKey)
      if (!known) create(draft, { ...done, closeReason: 'recorded', kind: 'artifact', title: path, parentId: action.id, key: fileKey })
      else if (!known.sources.some(({ session }) => session === draft.source?.session)) cite(draft, known.id)
    }
  }
  noteIdeas(draft, ideasIn(reasoningOf(items)), items, under.topic ?? under.goal)
  return true
}

/** Keeps the node for a branch that the user has marked as a dead end in step with the mark. */
export function noteMark(draft: Draft, sessionId: string, mark: { title: string; reason: string } | undefined, parentId: string | undefined): void {
  const key = `branch ${sessionId}`
  const known = byKey(draft.graph, key)
  if (!mark) return known && remove(draft, known.id)
  const state = { status: 'abandoned', closeReason: 'dead_end', standing: 'recorded', reason: mark.reason || undefined } as const
  if (known) patch(draft, known.id, state)
  else create(draft, { ...state, kind: 'dead_end', title: mark.title, parentId, key })
}

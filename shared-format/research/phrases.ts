import type { Kind, ResearchNode } from './model.ts'
import { isDeadEnd } from './model.ts'
import type { ResearchWords } from '../words/research.ts'

export const KIND_MARKS: Record<Kind, string> = {
  goal: '🎯', topic: '📂', question: '❓', hypothesis: '💡', step: '👣', action: '🔧',
  evidence: '🔎', decision: '⚖️', dead_end: '⛔', conclusion: '✅', artifact: '📄', note: '📝',
}

/** What a person needs to know of a node's state besides its kind. Nothing where the kind says it all. */
export function statePhrase(words: ResearchWords, node: ResearchNode): string {
  if (node.standing === 'rejected') return words.rejected
  if (node.mergedInto) return words.mergedInto(node.mergedInto)
  if (node.archived) return words.archived
  if (node.kind === 'dead_end' && node.status === 'active') return words.reopened
  if (node.kind === 'dead_end' && (isDeadEnd(node) || node.closeReason === 'dead_end')) return ''
  if (node.closeReason) return node.closeReason === 'recorded' || node.closeReason === 'completed' ? '' : words.closeReasons[node.closeReason]
  return node.status === 'open' && !['question', 'hypothesis', 'decision'].includes(node.kind) ? '' : words.statuses[node.status]
}

/** The text that goes with a node's title: the latest reason, or else its digest or summary. */
export const gistOf = (node: ResearchNode): string => node.reason || node.digest || node.summary

import type { Item, Level } from './model.ts'

/** At the standard level, shorter assistant messages are narration between tool calls. */
const SUBSTANTIAL_CHARS = 60

export const promptsOf = (items: readonly Item[]): string[] => items.flatMap(item => (item.kind === 'prompt' ? [item.text] : []))

const lastAnswer = (items: readonly Item[]): Extract<Item, { kind: 'assistant' }> | undefined =>
  items.filter(item => item.kind === 'assistant').findLast(item => item.text !== '')

export const answerOf = (items: readonly Item[]): string => lastAnswer(items)?.text ?? ''

/**
 * The part of a turn that `level` shows. Tool output, reasoning, injected text and unknown events pass only at `full`.
 * With `everyMessage`, all that the assistant said stays, as a transcript needs.
 */
export function itemsAt(level: Level, items: readonly Item[], everyMessage = false): readonly Item[] {
  if (level === 'full') return items
  const answer = lastAnswer(items)
  return items.flatMap((item): Item[] => {
    if (item.kind === 'prompt' || item.kind === 'bring-back') return [item]
    if (item.kind === 'tool') return level === 'standard' ? [{ ...item, arguments: '', result: undefined }] : []
    if (item.kind !== 'assistant' || item.text === '') return []
    const kept = everyMessage || item === answer || (level === 'standard' && item.text.length >= SUBSTANTIAL_CHARS)
    return kept ? [{ ...item, reasoning: '' }] : []
  })
}

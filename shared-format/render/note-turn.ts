import { itemsAt } from '../levels.ts'
import type { Branch, BranchPoint, Item, Tree, Turn } from '../model.ts'
import { safeLine } from '../safe-text/line.ts'
import { codeBlock, codeSpan, safeMarkdown } from '../safe-text/markdown.ts'
import { stateOf } from '../stats.ts'
import { indexOf } from '../tree.ts'
import type { FileWords } from '../words/files.ts'
import { returnLinks } from './annotations.ts'
import { anchorOf } from './context.ts'
import type { NoteContext } from './note.ts'
import { branchLink, dateAndTime, joined, markOf, paragraphs, pointPhrase, pointsBeside, statePhrase, statsPhrase, toolsPhrase, turnLabel } from './phrases.ts'

/** One thing in a turn, as a template gets it. `title` and `text` are safe Markdown. */
interface Entry {
  kind: 'prompt' | 'bring-back' | 'answer' | 'reasoning' | 'tool' | 'tools' | 'injection' | 'event' | 'points'
  title: string
  text: string
}

function entriesOf(words: FileWords, speaker: string, item: Item): Entry[] {
  switch (item.kind) {
    case 'prompt':
      return [{ kind: 'prompt', title: speaker, text: safeMarkdown(item.text, { breaks: true }) }]
    case 'bring-back':
      return [{ kind: 'bring-back', title: words.broughtBack, text: safeMarkdown(item.text) }]
    case 'assistant': {
      const reasoning: Entry[] = item.reasoning ? [{ kind: 'reasoning', title: words.reasoning, text: safeMarkdown(item.reasoning) }] : []
      return item.text ? [...reasoning, { kind: 'answer', title: '', text: safeMarkdown(item.text) }] : reasoning
    }
    case 'tool': {
      const title = [item.failed && '❌', safeLine(item.name, 60), item.subject && codeSpan(item.subject, 100)].filter(Boolean).join(' ')
      if (!item.arguments && item.result === undefined) return [{ kind: 'tools', title: '', text: `- ${title}` }]
      return [{ kind: 'tool', title, text: paragraphs(codeBlock(item.arguments, 'json'), item.result && codeBlock(item.result)) }]
    }
    case 'injection':
      return [{ kind: 'injection', title: safeLine(`${words.injected}: ${item.source}`, 100), text: codeBlock(item.text) }]
    case 'event':
      return [{ kind: 'event', title: safeLine(`${words.event}: ${item.type}`, 100), text: codeBlock(item.text, 'json') }]
  }
}

function pointEntry(words: FileWords, point: BranchPoint): Entry {
  const options = (point.options ?? []).map(({ label, chosen }) => `\n  - ${chosen ? '✓' : '○'} ${safeLine(label)}`)
  return { kind: 'points', title: '', text: `- ${safeLine(pointPhrase(words, point, 400))}${options.join('')}` }
}

/** Everything in the turn in order, with neighbouring tool lines, or points, in one list. */
function turnEntries(context: NoteContext, branch: Branch, turn: Turn, points: BranchPoint[]): Entry[] {
  const { words, level } = context
  const speaker = branch.kind === 'subagent' ? words.task : words.you
  const timeline = [
    ...itemsAt(level, context.items(turn), true).map(item => ({ seq: item.seq, entries: entriesOf(words, speaker, item) })),
    ...points.map(point => ({ seq: point.seq, entries: [pointEntry(words, point)] })),
  ]
  const entries: Entry[] = []
  for (const entry of timeline.sort((a, b) => a.seq - b.seq).flatMap(({ entries }) => entries)) {
    const last = entries.at(-1)
    if (last?.kind === entry.kind && (entry.kind === 'tools' || entry.kind === 'points')) last.text += `\n${entry.text}`
    else entries.push(entry)
  }
  return entries
}

/** Safe Markdown: the branches and bring-backs at a turn, or before the first. */
export function linksAt(context: NoteContext, tree: Tree, branch: Branch, turn: Turn | undefined): string[] {
  const children = indexOf(tree).leaving(branch.id, turn?.turn ?? 0)
  return [...children.map(child => `${markOf(child)} ${branchLink(context, child)}`), ...returnLinks(context, branch, turn)]
}

export function renderTurn(context: NoteContext, tree: Tree, branch: Branch, turn: Turn): string {
  const { words } = context
  const points = pointsBeside(tree, turn)
  const branches = linksAt(context, tree, branch, turn)
  const note = branch.turnNotes[turn.turn] ?? ''
  const inherited = turn.session !== branch.id
  return context.reuse(`note ${turn.session} ${turn.revision} ${branch.kind} ${inherited} ${points.length} ${branches.join()} ${note}`, () => {
    const anchor = anchorOf(turn.turn)
    const text = context.templates('turn', {
      words,
      number: turn.turn,
      title: safeLine(turnLabel(words, turn), 72),
      anchor,
      details: safeLine(joined(dateAndTime(turn.startedAt), turn.model, statsPhrase(words, turn.stats), inherited && words.inherited)),
      stats: turn.stats,
      entries: turnEntries(context, branch, turn, points),
      tools: context.level === 'compact' && turn.tools.length > 0 ? safeLine(toolsPhrase(words, turn)) : '',
      files: turn.files.map(path => codeSpan(path, 200)),
      state: statePhrase(words, stateOf(turn)),
      error: safeLine(turn.error ?? ''),
      branches,
      note: safeMarkdown(note, { breaks: true }),
    })
    // Every link to the turn needs the anchor, whatever the template does.
    return new RegExp(`\\${anchor}$`, 'm').test(text) ? text : paragraphs(text, anchor)
  })
}

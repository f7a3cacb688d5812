import { groupBy } from '../group.ts'
import { hash } from '../hash.ts'
import { itemsAt } from '../levels.ts'
import type { Block, MarkdownDocument } from '../merge/markdown.ts'
import type { Branch, BranchPoint, Item, Tree, Turn } from '../model.ts'
import { excerpt, plainLine, safeLine } from '../safe-text/line.ts'
import { stateOf } from '../stats.ts'
import { indexOf, partOf } from '../tree.ts'
import type { FileWords } from '../words/files.ts'
import { remarksAt } from './annotations.ts'
import { fileId, linkFrom, notePath, type RenderContext } from './context.ts'
import { joined, markOf, pointPhrase, pointsBeside, statePhrase, titleOf, toolsPhrase, turnLabel } from './phrases.ts'

const COLUMNS = 160
/** Markmap drops list levels past 49. A branch that would lie deeper than this starts again at the top. */
const DEEPEST_BRANCH = 40

/** A line of plain text, and the lines under it. */
interface Row {
  seq: number
  text: string
  under?: string[]
}

function itemRows(words: FileWords, item: Item): Row[] {
  const { seq } = item
  switch (item.kind) {
    case 'prompt':
      return [{ seq, text: `💬 ${excerpt(item.text, COLUMNS)}` }]
    case 'bring-back':
      return [{ seq, text: `↩️ ${excerpt(item.text, COLUMNS)}` }]
    case 'assistant':
      return [item.reasoning && `💭 ${excerpt(item.reasoning, COLUMNS)}`, excerpt(item.text, COLUMNS)].filter(Boolean).map(text => ({ seq, text }))
    case 'tool': {
      const under = item.result === undefined ? [] : [`${words.result}: ${plainLine(item.result, COLUMNS)}`]
      return [{ seq, text: `${item.failed ? '❌' : '🔧'} ${item.name} ${plainLine(item.subject, COLUMNS)}`, under }]
    }
    case 'injection':
      return [{ seq, text: `${words.injected} (${item.source}): ${plainLine(item.text, COLUMNS)}` }]
    case 'event':
      return [{ seq, text: `${words.event} ${item.type}: ${plainLine(item.text, COLUMNS)}` }]
  }
}

const pointRow = (words: FileWords, point: BranchPoint): Row =>
  ({ seq: point.seq, text: pointPhrase(words, point, COLUMNS), under: point.options?.map(({ label, chosen }) => `${chosen ? '✓' : '○'} ${label}`) })

function rowsOf(context: RenderContext, turn: Turn, points: BranchPoint[]): Row[] {
  const { words, level } = context
  const pointRows = points.map(point => pointRow(words, point))
  // The summary is enough for the compact level, so a long outline loads no turn.
  if (level === 'compact') {
    const row = (text: string | false): Row[] => (text ? [{ seq: 0, text }] : [])
    const later = turn.prompts.slice(1).flatMap(prompt => row(`💬 ${prompt}`))
    return [...later, ...pointRows, ...row(turn.tools.length > 0 && `🔧 ${toolsPhrase(words, turn)}`), ...row(plainLine(turn.answer, COLUMNS))]
  }
  const items = itemsAt(level, context.items(turn))
  const opening = items.find(({ kind }) => kind === 'prompt')
  return [...items.flatMap(item => (item === opening ? [] : itemRows(words, item))), ...pointRows].sort((a, b) => a.seq - b.seq)
}

/** The tree as one heading and nested lists, which is all that Markmap is sure to keep. */
export function renderOutline(context: RenderContext, tree: Tree): MarkdownDocument {
  const { words } = context
  const id = fileId.outline(tree.id)
  const path = context.pathOf(id)
  const index = indexOf(tree)
  const blocks: Block[] = [{ id: 'head', text: `# ${safeLine(titleOf(words, tree))}` }]
  const restarted: Branch[] = []
  const bullet = (depth: number, markdown: string): string => `${'  '.repeat(depth)}- ${markdown}`

  /** `place` changes with the paths of the outline and of the turn's note. */
  function addTurn(branch: Branch, turn: Turn, depth: number, place: string): void {
    const blockId = hash(turn.session, turn.turn).slice(0, 12)
    const points = pointsBeside(tree, turn)
    const inherited = turn.session !== branch.id
    const remarks = remarksAt(context, branch, turn, COLUMNS)
    const text = context.reuse(`outline ${blockId} ${turn.revision} ${depth} ${place} ${points.length} ${inherited} ${remarks.join()}`, () => {
      const link = linkFrom(path, notePath(context, branch, turn.turn))
      const label = joined(plainLine(turnLabel(words, turn), COLUMNS), statePhrase(words, stateOf(turn)), turn.error, inherited && words.inherited)
      const rows = rowsOf(context, turn, points).flatMap(row =>
        [bullet(depth + 1, safeLine(row.text)), ...(row.under ?? []).map(line => bullet(depth + 2, safeLine(line)))])
      return [bullet(depth, `**${turn.turn}** ${safeLine(label)}${link}`), ...rows, ...remarks.map(line => bullet(depth + 1, safeLine(line)))].join('\n')
    })
    blocks.push({ id: blockId, style: 'item', text })
  }

  function addContents(branch: Branch, depth: number): void {
    const remarks = remarksAt(context, branch, undefined, COLUMNS).map(line => bullet(depth, safeLine(line)))
    if (remarks.length > 0) blocks.push({ id: hash('remarks', branch.id).slice(0, 12), style: 'item', text: remarks.join('\n') })
    for (const child of index.leaving(branch.id, 0)) addBranch(child, depth)
    for (const [part, turns] of groupBy(branch.turns, ({ turn }) => partOf(branch, turn))) {
      const place = hash(path ?? '', context.pathOf(fileId.note(branch.id, part)) ?? '')
      for (const turn of turns) {
        addTurn(branch, turn, depth, place)
        for (const child of index.leaving(branch.id, turn.turn)) addBranch(child, depth + 1)
      }
    }
  }

  function addBranch(branch: Branch, depth: number, from = ''): void {
    const deferred = depth > DEEPEST_BRANCH
    const title = `${markOf(branch)} **${safeLine(titleOf(words, branch), COLUMNS)}**`
    const label = joined(title, safeLine(from), branch.sourceGone && words.sourceGone, deferred && '↓')
    blocks.push({ id: hash(branch.id, from).slice(0, 12), style: 'item', text: bullet(depth, label + linkFrom(path, notePath(context, branch))) })
    if (deferred) restarted.push(branch)
    else addContents(branch, depth + 1)
  }

  const [root, ...others] = index.roots
  if (root) addContents(root, 0)
  for (const other of others) addBranch(other, 0)
  for (const branch of restarted) {
    const source = branch.parent && index.branch(branch.parent.id)
    addBranch(branch, 0, words.continuedFrom(titleOf(words, source ?? tree), branch.parent?.turn ?? 0))
  }
  return { id, properties: { markmap: { maxWidth: 360, colorFreezeLevel: 3 } }, blocks }
}

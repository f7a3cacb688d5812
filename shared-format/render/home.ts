import { stringify } from 'yaml'
import type { MarkdownDocument } from '../merge/markdown.ts'
import type { Branch, Tree } from '../model.ts'
import { safeLine } from '../safe-text/line.ts'
import { awaited, sumStats } from '../stats.ts'
import { countTurns } from '../tree.ts'
import type { FileWords } from '../words/files.ts'
import { fileId, wikiLink } from './context.ts'
import type { NoteContext } from './note.ts'
import { branchLink, dateAndTime, pointPhrase, titleOf, tokenCount, workspaceName } from './phrases.ts'

const TREES_LISTED = 100
const BRANCHES_LISTED = 20

function attention(context: NoteContext, branches: readonly Branch[]): object[] {
  return branches.toSorted((a, b) => b.updatedAt - a.updatedAt).slice(0, BRANCHES_LISTED).map(branch => {
    const turn = branch.turns.at(-1)
    const point = turn && awaited(turn)
    return { link: branchLink(context, branch, turn?.turn), text: safeLine(point ? pointPhrase(context.words, point, 120) : (turn?.error ?? turn?.answer ?? ''), 120) }
  })
}

/** A fork that found something, was not given up, and has told no other branch. */
const isLooseEnd = ({ id, kind, turns, mark, returns }: Branch): boolean =>
  kind === 'fork' && turns.length > 0 && mark?.kind !== 'dead-end' && !returns.some(({ source }) => source === id)

/** The front page of one DSH home. `trees` come newest first. */
export function renderHome(context: NoteContext, home: string, trees: readonly Tree[]): MarkdownDocument {
  const { words } = context
  const open = trees.flatMap(({ branches }) => branches).filter(({ archived }) => !archived)
  const inCell = (markdown: string): string => markdown.replace(/(?<!\\)\|/g, '\\|')

  const text = context.templates('home', {
    words,
    waiting: attention(context, open.filter(({ state }) => state === 'waiting')),
    failed: attention(context, open.filter(({ state }) => state === 'failed')),
    unread: attention(context, open.filter(({ unread, state }) => unread && state !== 'waiting' && state !== 'failed')),
    neverBroughtBack: attention(context, open.filter(isLooseEnd)),
    trees: trees.slice(0, TREES_LISTED).map(tree => {
      const [root] = tree.branches
      const title = titleOf(words, tree)
      return {
        link: inCell(wikiLink(context.pathOf(fileId.canvas(tree.id)), title) ?? (root ? branchLink(context, root) : safeLine(title))),
        workspace: safeLine(workspaceName(words, tree.workspace), 40),
        branches: tree.branches.filter(({ kind }) => kind !== 'subagent').length,
        turns: countTurns(tree),
        tokens: tokenCount(sumStats(tree.branches)),
        updated: dateAndTime(tree.updatedAt),
      }
    }),
    moreTrees: trees.length > TREES_LISTED ? words.more(trees.length - TREES_LISTED) : '',
    workspaces: [...new Set(trees.map(({ workspace }) => workspace))].sort()
      .flatMap(workspace => wikiLink(context.pathOf(fileId.forest(home, workspace)), workspaceName(words, workspace)) ?? []),
    base: wikiLink(context.pathOf(fileId.base), words.allConversations) ?? '',
  })
  return { id: fileId.home(home), properties: {}, blocks: [{ id: 'home', text }] }
}

/** An Obsidian Base over the notes' properties. It names no folder or machine, so it serves a whole vault. */
export function renderBase(words: FileWords): string {
  const columns = ['tree', 'workspace', 'state', 'turns', 'tokens', 'model', 'updated'] as const
  const table = { type: 'table', order: ['file.name', ...columns.map(column => `grove_${column}`)], sort: [{ property: 'grove_updated', direction: 'DESC' }] }
  return stringify({
    filters: { and: ['file.hasProperty("grove_session")'] },
    properties: Object.fromEntries(columns.map(column => [`note.grove_${column}`, { displayName: words.columns[column] }])),
    views: [
      { ...table, name: words.allConversations },
      { ...table, name: words.byTree, groupBy: { property: 'grove_tree', direction: 'ASC' }, summaries: { grove_tokens: 'Sum', grove_turns: 'Sum' } },
      { ...table, name: words.needsAttention, filters: { or: ['grove_state == "waiting"', 'grove_state == "failed"'] } },
    ],
  }, { aliasDuplicateObjects: false })
}

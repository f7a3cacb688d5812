import type { Block, MarkdownDocument } from '../merge/markdown.ts'
import type { Branch, Tree } from '../model.ts'
import { propertyText, safeLine } from '../safe-text/line.ts'
import { codeSpan } from '../safe-text/markdown.ts'
import { totalTokens } from '../stats.ts'
import { indexOf, partOf } from '../tree.ts'
import { remarksOn } from './annotations.ts'
import { fileId, noteLink, type RenderContext, wikiLink } from './context.ts'
import { linksAt, renderTurn } from './note-turn.ts'
import { branchLink, cachePercent, joined, statePhrase, statsPhrase, timestamp, titleOf, workspaceName } from './phrases.ts'
import type { Templates } from './templates.ts'

const FILES_LISTED = 200

export interface NoteContext extends RenderContext {
  templates: Templates
}

export const countParts = (branch: Branch): number => partOf(branch, branch.turns.at(-1)?.turn ?? 1)

function sourcePhrase(context: NoteContext, branch: Branch): string {
  const { words } = context
  const from = branch.clonedFrom ?? branch.parent
  const source = from && context.findBranch(from.id)
  if (!source) return ''
  const link = branchLink(context, source, from.turn)
  if (branch.clonedFrom) return words.clonedFrom(link)
  return branch.kind === 'subagent' ? words.subagentOf(link, from.turn) : words.forkedFrom(link, from.turn)
}

function propertiesOf(context: NoteContext, tree: Tree, branch: Branch): Record<string, unknown> {
  const source = branch.parent && indexOf(tree).branch(branch.parent.id)
  return {
    grove_session: propertyText(branch.id),
    grove_title: propertyText(titleOf(context.words, branch)),
    grove_kind: branch.kind,
    grove_tree: propertyText(titleOf(context.words, tree)),
    grove_workspace: propertyText(workspaceName(context.words, tree.workspace)),
    ...(source && { grove_source: noteLink(context, source, titleOf(context.words, source), branch.parent?.turn) ?? propertyText(source.title) }),
    grove_state: branch.state,
    ...(branch.mark && { grove_mark: branch.mark.kind }),
    ...(branch.archived && { grove_archived: true }),
    ...(branch.model && { grove_model: propertyText(branch.model) }),
    grove_turns: branch.turns.length,
    grove_tokens: totalTokens(branch.stats.usage),
    grove_cached_percent: cachePercent(branch.stats),
    grove_created: timestamp(branch.createdAt),
    grove_updated: timestamp(branch.updatedAt),
  }
}

function filesOf(context: NoteContext, tree: Tree, branch: Branch): object[] {
  return branch.files.slice(0, FILES_LISTED).map(({ path, alsoIn }) => ({
    path: codeSpan(path, 200),
    alsoIn: alsoIn.flatMap(id => indexOf(tree).branch(id) ?? []).map(other => branchLink(context, other)),
  }))
}

/** One part of a branch's note. Only the first has the totals and properties, so a finished later part never changes. */
export function renderNote(context: NoteContext, tree: Tree, branch: Branch, part: number): MarkdownDocument {
  const { words } = context
  const first = part === 1
  const parts = Array.from({ length: countParts(branch) }, (_, n) => n + 1)
  const linked = parts.filter(other => (first ? other > 1 : other === 1 || Math.abs(other - part) === 1))
  const views = (['canvas', 'mindmap', 'outline'] as const).map(view => wikiLink(context.pathOf(fileId[view](tree.id)), view === 'mindmap' ? words.map : words[view]))

  const head = context.templates('note', {
    words,
    title: safeLine(joined(titleOf(words, branch), !first && words.part(part))),
    source: first ? sourcePhrase(context, branch) : '',
    sourceGone: first && branch.sourceGone,
    note: first ? remarksOn(context, branch, branch.note ?? '') : '',
    views: joined(...views),
    parts: joined(...linked.map(other => wikiLink(context.pathOf(fileId.note(branch.id, other)), words.part(other)))),
    totals: first ? joined(words.turns(branch.turns.length), statsPhrase(words, branch.stats), statePhrase(words, branch.state), branch.archived && words.archived) : '',
    stats: branch.stats,
    files: first ? filesOf(context, tree, branch) : [],
    moreFiles: first && branch.files.length > FILES_LISTED ? words.more(branch.files.length - FILES_LISTED) : '',
    sharesFiles: first && branch.files.some(({ alsoIn }) => alsoIn.length > 0),
    branches: first ? linksAt(context, tree, branch, undefined) : [],
  })
  const turns = branch.turns.filter(({ turn }) => partOf(branch, turn) === part)
  const blocks: Block[] = [{ id: 'head', text: head }, ...turns.map(turn => ({ id: `turn-${turn.turn}`, text: renderTurn(context, tree, branch, turn) }))]
  return { id: fileId.note(branch.id, part), properties: first ? propertiesOf(context, tree, branch) : {}, blocks }
}

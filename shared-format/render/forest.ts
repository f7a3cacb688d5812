import type { CanvasPlan } from '../canvas/plan.ts'
import { hash } from '../hash.ts'
import type { Branch, Tree } from '../model.ts'
import { safeLine } from '../safe-text/line.ts'
import { indexOf, isBranched } from '../tree.ts'
import { markPhrase } from './annotations.ts'
import { CARD_WIDTH, colorsOf, connect, connectReturn } from './cards.ts'
import { fileId, noteLink, type RenderContext, wikiLink } from './context.ts'
import { branchLink, joined, markOf, paragraphs, statePhrase, titleOf } from './phrases.ts'

const LISTED = 40
/** These cards change with every turn and never move, so each has its full room from the start. */
const BRANCH_HEIGHT = 220
const LIST_WIDTH = 520

function branchText(context: RenderContext, tree: Tree, branch: Branch): string {
  const { words } = context
  const title = safeLine(titleOf(words, branch), 76)
  return paragraphs(
    branch.parent ? `**${markOf(branch)} ${title}**` : `**🌳 ${title}**`,
    safeLine(branch.turns.findLast(({ answer, status }) => answer && status !== 'running')?.answer ?? '', 120),
    joined(
      noteLink(context, branch, words.openNote),
      !branch.parent && wikiLink(context.pathOf(fileId.canvas(tree.id)), words.canvas),
      branch.state !== 'empty' && words.turns(branch.turns.length),
      safeLine(markPhrase(context, branch), 24) || statePhrase(words, branch.state) || words.states.completed,
      branch.archived && words.archived,
    ),
  )
}

function listText(context: RenderContext, trees: readonly Tree[]): string {
  const { words } = context
  const lines = trees.slice(0, LISTED).flatMap(({ branches: [root] }) => (root ? [`- ${joined(branchLink(context, root), statePhrase(words, root.state))}`] : []))
  const rest = trees.length - LISTED
  const more = rest > 0 && (wikiLink(context.pathOf(fileId.base), words.more(rest)) ?? words.more(rest))
  return paragraphs(`**${words.unbranched}**`, lines.join('\n'), more)
}

/** A workspace's trees, given newest first: a card for each branch, and one list of the conversations that have none. */
export function planForest(context: RenderContext, trees: readonly Tree[]): CanvasPlan {
  const plan: CanvasPlan = { cards: [], edges: [] }
  const cardId = (id: string): string => hash('branch', id)
  const unbranched = trees.filter(tree => !isBranched(tree))

  for (const tree of trees.filter(isBranched)) {
    const colors = colorsOf(tree)
    for (const branch of tree.branches.filter(({ kind }) => kind !== 'subagent')) {
      let parent = branch
      do parent = (parent.parent && indexOf(tree).branch(parent.parent.id)) ?? branch
      while (parent.kind === 'subagent')
      connect(plan, {
        id: cardId(branch.id),
        text: branchText(context, tree, branch),
        width: CARD_WIDTH,
        minHeight: BRANCH_HEIGHT,
        color: colors.get(branch.id),
        place: parent === branch ? { at: 'start' } : { at: 'beside', of: cardId(parent.id) },
        ref: { session: branch.id },
      })
    }
  }
  const drawn = new Set(plan.cards.map(({ id }) => id))
  for (const { source, target } of trees.flatMap(({ branches }) => branches.flatMap(({ returns }) => returns))) {
    if (drawn.has(cardId(source)) && drawn.has(cardId(target))) connectReturn(plan, cardId(source), cardId(target), context.words.broughtBack)
  }
  if (unbranched.length > 0) plan.cards.push({ id: hash('unbranched'), text: listText(context, unbranched), width: LIST_WIDTH, place: { at: 'aside' } })
  return plan
}

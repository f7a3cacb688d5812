import type { CanvasPlan, PlannedCard } from '../canvas/plan.ts'
import { hash } from '../hash.ts'
import type { Branch, Tree, Turn } from '../model.ts'
import { excerpt, safeLine } from '../safe-text/line.ts'
import { stateOf, sumStats } from '../stats.ts'
import { countTurns, indexOf, isBranched } from '../tree.ts'
import { markPhrase, ownNote, returnEnds, returnEndsAt, returnLinks } from './annotations.ts'
import { CARD_WIDTH, colorsOf, connect, connectReturn, NOTE_COLOR } from './cards.ts'
import { fileId, noteLink, type RenderContext, wikiLink } from './context.ts'
import { foldRuns } from './folds.ts'
import { joined, mainPoints, markOf, paragraphs, pointPhrase, pointsBeside, statePhrase, titleOf, tokensPhrase, turnLabel } from './phrases.ts'

const SIDE_WIDTH = 260
const POINTS_ON_CARD = 3
/** Room for the answer that a running turn is going to have. */
const RUNNING_HEIGHT = 240
const FAILED = '1'

export const turnCardId = (turn: Turn): string => hash('turn', turn.session, turn.turn)
export const titleCardId = (tree: string): string => hash('tree', tree)

function turnText(context: RenderContext, tree: Tree, branch: Branch, turn: Turn): string {
  const { words } = context
  const link = noteLink(context, branch, words.fullTurn, turn.turn)
  const points = mainPoints(pointsBeside(tree, turn)).slice(0, POINTS_ON_CARD)
  const inherited = turn.session !== branch.id
  return context.reuse(`card ${turn.session} ${turn.revision} ${link} ${points.length} ${inherited}`, () => {
    // A running turn's card stays as it is, so that a canvas being arranged is not rewritten at each step.
    const over = turn.status !== 'running'
    return paragraphs(
      `**${turn.turn} · ${safeLine(turnLabel(words, turn), 120)}**`,
      over && safeLine(turn.answer, 190),
      over && points.map(point => safeLine(pointPhrase(words, point, 44))).join('\n'),
      safeLine(joined(statePhrase(words, stateOf(turn)), turn.error), 120),
      joined(link, inherited && words.inherited, over && turn.stats.toolCalls > 0 && words.toolCalls(turn.stats.toolCalls), over && tokensPhrase(words, turn.stats)),
    )
  })
}

function titleText(context: RenderContext, tree: Tree, root: Branch): string {
  const { words } = context
  const branches = tree.branches.filter(({ kind }) => kind !== 'subagent').length
  return paragraphs(
    `### ${safeLine(titleOf(words, tree), 120)}`,
    root.sourceGone && words.sourceGone,
    joined(words.turns(countTurns(tree)), isBranched(tree) && words.branches(branches), tokensPhrase(words, sumStats(tree.branches)), root.archived && words.archived),
    joined(
      noteLink(context, root, words.openNote),
      wikiLink(context.pathOf(fileId.mindmap(tree.id)), words.map),
      wikiLink(context.pathOf(fileId.outline(tree.id)), words.outline),
    ),
  )
}

function branchText(context: RenderContext, branch: Branch): string {
  const { words } = context
  const subagent = branch.kind === 'subagent'
  return paragraphs(
    `**${markOf(branch)} ${safeLine(titleOf(words, branch), 100)}**`,
    branch.sourceGone && words.sourceGone,
    subagent && branch.state !== 'running' && safeLine(branch.turns.at(-1)?.answer ?? '', 70),
    joined(noteLink(context, branch, words.openNote), (subagent || branch.state === 'empty') && statePhrase(words, branch.state), branch.archived && words.archived),
  )
}

/** The merged tree, top down: a column for each branch, and subagents beside the turn that started them. */
export function planCanvas(context: RenderContext, tree: Tree, touched: ReadonlySet<string>): CanvasPlan {
  const index = indexOf(tree)
  const colors = colorsOf(tree)
  const ends = tree.branches.flatMap(branch => returnEnds(context, branch).map(end => ({ ...end, branch })))
  const returning = new Set(ends.map(({ turn }) => turn))
  const folds = foldRuns(tree, (branch, turn) => touched.has(turnCardId(turn)) || returning.has(turn) || turn.turn in branch.turnNotes)
  const heads = new Map<string, string>()
  const plan: CanvasPlan = { cards: [], edges: [] }

  function addRun(branch: Branch, run: Turn[], above: string): string {
    const [first, last] = [run[0], run.at(-1)] as [Turn, Turn]
    const id = hash('run', first.session, first.turn)
    const text = paragraphs(
      `**⋯ ${context.words.turnRange(first.turn, last.turn)}**`,
      safeLine(turnLabel(context.words, first), 90),
      noteLink(context, branch, context.words.openNote, first.turn),
    )
    connect(plan, { id, text, width: CARD_WIDTH, color: colors.get(branch.id), place: { at: 'below', of: above } })
    return id
  }

  /** In a card of its own, because a card in the middle of a column has no room to grow. An arrow shows a bring-back within the tree. */
  function addRemarks(branch: Branch, turn: Turn | undefined, beside: string): void {
    const note = turn ? branch.turnNotes[turn.turn] : ownNote(branch)
    const leavesTree = returnEndsAt(context, branch, turn).some(({ other }) => !index.branch(other.id))
    const text = paragraphs(
      !turn && safeLine(markPhrase(context, branch), 160),
      note && `📌 ${safeLine(excerpt(note, 240))}`,
      ...(leavesTree ? returnLinks(context, branch, turn) : []),
    )
    const ref = { session: branch.id, turn: turn?.turn }
    if (text) connect(plan, { id: hash('remarks', beside), text, width: SIDE_WIDTH, color: NOTE_COLOR, place: { at: 'beside', of: beside }, ref })
  }

  function addColumn(branch: Branch, head: PlannedCard): void {
    connect(plan, head)
    heads.set(branch.id, head.id)
    addRemarks(branch, undefined, head.id)
    const stops = [{ card: head.id, children: index.leaving(branch.id, 0) }]
    let above = head.id
    for (const turn of branch.kind === 'subagent' ? [] : branch.turns) {
      const run = folds.get(turn)
      if (run) {
        if (run[0] === turn) above = addRun(branch, run, above)
        continue
      }
      const id = turnCardId(turn)
      connect(plan, {
        id,
        text: turnText(context, tree, branch, turn),
        width: CARD_WIDTH,
        minHeight: turn.status === 'running' ? RUNNING_HEIGHT : undefined,
        color: turn.status === 'failed' ? FAILED : colors.get(branch.id),
        place: { at: 'below', of: above },
        ref: { session: branch.id, turn: turn.turn },
      }, colors.get(branch.id))
      addRemarks(branch, turn, id)
      stops.push({ card: (above = id), children: index.leaving(branch.id, turn.turn) })
    }
    // A subagent is one card, and whatever leaves its turns hangs on that.
    if (branch.kind === 'subagent') stops.push({ card: head.id, children: branch.turns.flatMap(({ turn }) => index.leaving(branch.id, turn)) })

    for (const { card, children } of stops) for (const child of children) if (child.kind === 'subagent') addBranch(child, card)
    // Later forks take the nearer columns, so that edges do not cross.
    for (const { card, children } of stops.toReversed()) for (const child of children) if (child.kind !== 'subagent') addBranch(child, card)
  }

  function addBranch(branch: Branch, from: string): void {
    const subagent = branch.kind === 'subagent'
    addColumn(branch, {
      id: hash('branch', branch.id),
      text: branchText(context, branch),
      width: subagent ? SIDE_WIDTH : CARD_WIDTH,
      minHeight: subagent && branch.state === 'running' ? RUNNING_HEIGHT : undefined,
      color: colors.get(branch.id),
      place: { at: subagent ? 'beside' : 'lane', of: from },
      askedFrom: branch.card,
      ref: { session: branch.id },
    })
  }

  const [root, ...others] = index.roots
  if (!root) return plan
  const title = titleCardId(tree.id)
  addColumn(root, { id: title, text: titleText(context, tree, root), width: CARD_WIDTH, color: colors.get(root.id), place: { at: 'start' }, ref: { session: root.id } })
  for (const other of others) addBranch(other, title)

  const cardOf = (branch: Branch, turn: Turn | undefined): string | undefined => (turn && branch.kind !== 'subagent' ? turnCardId(turn) : heads.get(branch.id))
  for (const { isSource, branch, turn, other, otherTurn } of ends) {
    const [from, to] = [cardOf(branch, turn), index.branch(other.id) && cardOf(other, otherTurn)]
    if (isSource && from && to) connectReturn(plan, from, to, context.words.broughtBack)
  }
  return plan
}

import { groupBy } from '../group.ts'
import type { Branch, Return, Turn } from '../model.ts'
import { excerpt, plainLine, safeLine } from '../safe-text/line.ts'
import { safeMarkdown } from '../safe-text/markdown.ts'
import type { RenderContext } from './context.ts'
import { branchLink, paragraphs, titleOf } from './phrases.ts'

/** Plain text, or nothing for a branch without a mark. */
export function markPhrase({ words }: RenderContext, { mark }: Branch): string {
  if (!mark) return ''
  const verdict = mark.kind === 'kept' ? `⭐ ${words.kept}` : `⛔ ${words.deadEnd}`
  return mark.reason ? `${verdict}: ${mark.reason}` : verdict
}

/** The note on the branch, unless it is only the one that Grove gave it. */
export const ownNote = ({ note, noteIsDefault }: Branch): string => (noteIsDefault ? '' : (note ?? ''))

/** Safe Markdown: the branch's mark and note. */
export const remarksOn = (context: RenderContext, branch: Branch, note: string): string =>
  paragraphs(safeLine(markPhrase(context, branch)), safeMarkdown(note, { breaks: true }))

/** The target's turn that took a bring-back in, or else the one that it arrived after. */
const landingTurn = ({ turns }: Branch, { after, message = '' }: Return): Turn | undefined =>
  turns.find(({ bringBacks }) => bringBacks?.includes(message)) ?? turns.find(({ turn }) => turn > after) ?? turns.at(-1)

/** The source's last turn that a bring-back covers. */
const leavingTurn = (source: Branch, { through }: Return): Turn | undefined => source.turns.findLast(({ turn }) => turn <= through)

/** A bring-back as one of its two ends sees it. */
export interface ReturnEnd {
  isSource: boolean
  /** The turn of this branch. Nothing if it has none. */
  turn?: Turn
  other: Branch
  otherTurn?: Turn
}

function findEnds(context: RenderContext, branch: Branch): ReturnEnd[] {
  return branch.returns.flatMap(sent => {
    const isSource = sent.source === branch.id
    const other = context.findBranch(isSource ? sent.target : sent.source)
    if (!other) return []
    const [here, there] = isSource ? [leavingTurn, landingTurn] : [landingTurn, leavingTurn]
    return [{ isSource, other, turn: here(branch, sent), otherTurn: there(other, sent) }]
  })
}

interface Ends {
  all: ReturnEnd[]
  byTurn: Map<Turn | undefined, ReturnEnd[]>
}

/** Every turn of every file asks, and finding an end goes through both its branches. */
const found = new WeakMap<RenderContext, Map<Branch, Ends>>()

function endsOf(context: RenderContext, branch: Branch): Ends {
  const known = found.get(context) ?? new Map<Branch, Ends>()
  let ends = known.get(branch)
  if (!ends) {
    const all = findEnds(context, branch)
    found.set(context, known.set(branch, (ends = { all, byTurn: groupBy(all, ({ turn }) => turn) })))
  }
  return ends
}

/** Those whose other end is gone or excluded are left out. */
export const returnEnds = (context: RenderContext, branch: Branch): ReturnEnd[] => (branch.returns.length > 0 ? endsOf(context, branch).all : [])

export const returnEndsAt = (context: RenderContext, branch: Branch, turn: Turn | undefined): ReturnEnd[] =>
  (branch.returns.length > 0 && endsOf(context, branch).byTurn.get(turn)) || []

/** `name` stands for the other end. */
export const returnPhrase = ({ words }: RenderContext, { isSource }: ReturnEnd, name: string): string =>
  `↩️ ${isSource ? words.broughtBackTo(name) : words.broughtBackFrom(name)}`

/** Safe Markdown: a line for each bring-back that left or landed at `turn`. */
export const returnLinks = (context: RenderContext, branch: Branch, turn: Turn | undefined): string[] =>
  returnEndsAt(context, branch, turn).map(end => returnPhrase(context, end, branchLink(context, end.other, end.otherTurn?.turn)))

/** Plain lines for a map or an outline: what the user noted at a turn, or on the branch itself, and the bring-backs there. */
export function remarksAt(context: RenderContext, branch: Branch, turn: Turn | undefined, columns: number): string[] {
  const note = turn ? branch.turnNotes[turn.turn] : ownNote(branch)
  const returns = returnEndsAt(context, branch, turn).map(end => returnPhrase(context, end, titleOf(context.words, end.other)))
  if (turn && !note && returns.length === 0) return []
  const lines = [turn ? '' : markPhrase(context, branch), note ? `📌 ${excerpt(note, columns)}` : '', ...returns]
  return lines.filter(Boolean).map(line => plainLine(line, columns))
}

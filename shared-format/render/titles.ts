import type { Tree } from '../model.ts'
import { excerpt, safeLine } from '../safe-text/line.ts'
import { markPhrase, ownNote, returnEnds, returnPhrase } from './annotations.ts'
import type { RenderContext } from './context.ts'
import { joined, markOf, statePhrase, titleOf } from './phrases.ts'

const COLUMNS = 160

/** A tree in short: a line for each branch, with what the user noted on it. */
export function renderTitles(context: RenderContext, tree: Tree): string {
  const { words } = context
  const depths = new Map<string | undefined, number>()
  return tree.branches.flatMap(branch => {
    const depth = (depths.get(branch.parent?.id) ?? -1) + 1
    depths.set(branch.id, depth)
    const title = `${branch.parent ? markOf(branch) : '🌳'} **${safeLine(titleOf(words, branch), COLUMNS)}**`
    const remarks = [
      markPhrase(context, branch),
      ownNote(branch) && `📌 ${excerpt(ownNote(branch), COLUMNS)}`,
      ...Object.entries(branch.turnNotes).map(([turn, note]) => `📌 ${words.turn(Number(turn))}: ${excerpt(note, COLUMNS)}`),
      ...returnEnds(context, branch).filter(({ isSource }) => isSource).map(end => returnPhrase(context, end, titleOf(words, end.other))),
    ]
    const head = joined(title, branch.state !== 'empty' && words.turns(branch.turns.length), statePhrase(words, branch.state), branch.archived && words.archived)
    const indent = '  '.repeat(depth)
    return [`${indent}- ${head}`, ...[...new Set(remarks)].filter(Boolean).map(remark => `${indent}  - ${safeLine(remark)}`)]
  }).join('\n')
}

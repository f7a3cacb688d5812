import { groupBy } from '../../shared-format/group.ts'
import { hash } from '../../shared-format/hash.ts'
import type { Branch, Tree, Turn } from '../../shared-format/model.ts'
import { type ReturnEnd, returnEnds, returnEndsAt } from '../../shared-format/render/annotations.ts'
import { planCanvas } from '../../shared-format/render/canvas.ts'
import { fileId } from '../../shared-format/render/context.ts'
import { renderMindmap } from '../../shared-format/render/mindmap.ts'
import { countParts, type NoteContext, renderNote } from '../../shared-format/render/note.ts'
import { renderOutline } from '../../shared-format/render/outline.ts'
import { fileName } from '../../shared-format/safe-text/file-name.ts'
import type { Format } from '../../shared-format/settings.ts'
import { countTurns, indexOf, partOf } from '../../shared-format/tree.ts'
import { canvasMerge, markdownMerge } from './file-kinds.ts'
import type { FileGroup, PlannedFile } from './groups.ts'

/** A turn that was running when DSH died has gone further than its revision says, so each start looks at it again. */
const THIS_START = String(Math.random())

const VIEWS = ['canvas', 'mindmap', 'outline'] as const

const turnStamp = (turn: Turn): string => (turn.status === 'running' ? THIS_START + turn.revision : turn.revision)

const stamps = new WeakMap<Branch, string>()

/** Changes with anything that is shown of the branch, but not with each step of a running turn. */
export function branchStamp(branch: Branch): string {
  const stamp = stamps.get(branch) ?? hash(JSON.stringify({ ...branch, stats: 0, model: 0, unread: 0, turns: branch.turns.map(turnStamp).join('') }))
  stamps.set(branch, stamp)
  return stamp
}

/** A tree of one turn gets only its note. One that has shrunk to that keeps the views that it has, so that they shrink too. */
function viewsOf(tree: Tree, formats: readonly Format[], exists: (id: string) => boolean): (typeof VIEWS)[number][] {
  const isTrivial = tree.branches.length === 1 && countTurns(tree) <= 1
  return VIEWS.filter(view => formats.includes(view) && (!isTrivial || exists(fileId[view](tree.id))))
}

export const countFiles = (tree: Tree, formats: readonly Format[]): number =>
  tree.branches.reduce((sum, branch) => sum + countParts(branch), viewsOf(tree, formats, () => false).length)

/** The files of one tree, in a folder of its own. The id in its name keeps two trees of one title apart, across machines too. */
export function treeFiles(context: NoteContext, tree: Tree, formats: readonly Format[], workspaceFolder: string): FileGroup {
  const { words } = context
  const index = indexOf(tree)
  const stem = fileName(tree.title, words.untitled)
  const viewIds = VIEWS.map(view => fileId[view](tree.id))
  const notesOf = (branch: Branch): string[] => Array.from({ length: countParts(branch) }, (_, n) => fileId.note(branch.id, n + 1))
  const paths = (ids: readonly string[]): string => ids.map(id => context.pathOf(id)).join()
  const linkTo = (branch: Branch | undefined): string => (branch ? branch.title + paths(notesOf(branch)) : '')

  const returnsStamp = (ends: readonly ReturnEnd[]): string => ends.map(({ turn, other, otherTurn }) => `${turn?.turn} ${otherTurn?.turn} ${linkTo(other)}`).join()

  const notes = tree.branches.toSorted((a, b) => a.createdAt - b.createdAt).flatMap(branch => {
    const name = fileName(branch.title, branch === tree.branches[0] ? words.untitled : words.fork)
    const parts = groupBy(branch.turns, ({ turn }) => partOf(branch, turn))
    return notesOf(branch).map((id, n): PlannedFile => ({
      id,
      name: n === 0 ? `${name}.md` : `${name} - ${words.part(n + 1)}.md`,
      session: branch.id,
      stamp() {
        const turns = parts.get(n + 1) ?? []
        const sources = [branch.parent?.id, branch.clonedFrom?.id, ...branch.files.flatMap(({ alsoIn }) => alsoIn)]
        const children = [0, ...turns.map(({ turn }) => turn)].flatMap(turn => index.leaving(branch.id, turn))
        const head = n === 0 ? [tree.title, branchStamp(branch), ...sources.map(other => linkTo(context.findBranch(other ?? '')))] : []
        const notes = turns.map(({ turn }) => branch.turnNotes[turn])
        const ends = [undefined, ...turns].flatMap(turn => returnEndsAt(context, branch, turn))
        return hash(linkTo(branch), paths(viewIds), ...head, turns.map(turnStamp).join(''), notes.join(), children.map(linkTo).join(), returnsStamp(ends))
      },
      merge: markdownMerge(() => renderNote(context, tree, branch, n + 1)),
    }))
  })

  const stamp = (): string => hash(paths(viewIds), tree.branches.map(branch => branchStamp(branch) + paths(notesOf(branch)) + returnsStamp(returnEnds(context, branch))).join())
  const views = {
    canvas: { name: `${stem}.canvas`, merge: canvasMerge(fileId.canvas(tree.id), touched => planCanvas(context, tree, touched)) },
    mindmap: { name: `${stem} - ${words.map}.md`, merge: markdownMerge(() => renderMindmap(context, tree)) },
    outline: { name: `${stem} - ${words.outline}.md`, merge: markdownMerge(() => renderOutline(context, tree)) },
  }
  const files = [...notes, ...viewsOf(tree, formats, id => context.pathOf(id) !== undefined).map(view => ({ id: fileId[view](tree.id), stamp, ...views[view] }))]
  return { id: tree.id, folder: `${workspaceFolder}/${stem} (${hash(tree.id).slice(0, 4)})`, workspace: tree.workspace, files }
}

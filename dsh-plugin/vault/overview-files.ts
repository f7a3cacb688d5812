import { groupBy } from '../../shared-format/group.ts'
import { hash } from '../../shared-format/hash.ts'
import type { Tree } from '../../shared-format/model.ts'
import { fileId } from '../../shared-format/render/context.ts'
import { planForest } from '../../shared-format/render/forest.ts'
import { renderBase, renderHome } from '../../shared-format/render/home.ts'
import type { NoteContext } from '../../shared-format/render/note.ts'
import { workspaceName } from '../../shared-format/render/phrases.ts'
import { fileName, SHORT_NAME } from '../../shared-format/safe-text/file-name.ts'
import type { Settings } from '../../shared-format/settings.ts'
import type { Grove } from '../grove.ts'
import { canvasMerge, markdownMerge, wholeFileMerge } from './file-kinds.ts'
import type { FileGroup, PlannedFile } from './groups.ts'
import type { Selection } from './selection.ts'
import { branchStamp } from './tree-files.ts'

/** This DSH home, among the others that may write to the same vault. */
export interface Writer {
  id: string
  machine: string
}

export const isOverview = (group: string): boolean => group.startsWith('overview ')

/** What the files that span many trees are made from. */
export interface Overview {
  grove: Grove
  context: NoteContext
  settings: Settings
  selection: Selection
  writer: Writer
  /** The trees that are in the vault. */
  trees: readonly Tree[]
  /** Workspaces that have overview files, though they may have no tree left. */
  workspaces: readonly string[]
  folderOf(this: void, workspace: string): string
}

/** The second machine to write an overview gets its own, with its name. */
export const overviewNames = (writer: Writer, stem: string, extension: string): Pick<PlannedFile, 'name' | 'otherName'> =>
  ({ name: stem + extension, otherName: `${stem} (${fileName(writer.machine, writer.id, SHORT_NAME)})${extension}` })

const stamps = new WeakMap<Tree, { ids: string[]; paths: (string | undefined)[]; stamp: string }>()

/** Changes with anything that an overview shows of the tree. Each turn asks for that of every tree. */
function treeStamp(context: NoteContext, tree: Tree): string {
  const known = stamps.get(tree)
  if (known?.ids.every((id, n) => context.pathOf(id) === known.paths[n])) return known.stamp
  const ids = [fileId.canvas(tree.id), ...tree.branches.map(({ id }) => fileId.note(id))]
  const paths = ids.map(id => context.pathOf(id))
  const stamp = hash(paths.join(), tree.branches.map(branch => branchStamp(branch) + branch.unread).join())
  stamps.set(tree, { ids, paths, stamp })
  return stamp
}

/** A forest canvas for each workspace, the Base and the home note. */
export function overviewFiles({ context, settings, writer, trees, workspaces, folderOf }: Overview): FileGroup[] {
  const { words } = context
  const newestFirst = trees.toSorted((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1))
  const stampOf = (shown: readonly Tree[]): string => hash(context.pathOf(fileId.base) ?? '', shown.map(tree => treeStamp(context, tree)).join())

  const byWorkspace = new Map([...workspaces.map((workspace): [string, Tree[]] => [workspace, []]), ...groupBy(newestFirst, ({ workspace }) => workspace)])
  const forests = [...byWorkspace].map(([workspace, shown]): FileGroup => {
    const id = fileId.forest(writer.id, workspace)
    const stem = `${fileName(workspaceName(words, workspace), words.noWorkspace)} - ${words.forest}`
    const file = { id, ...overviewNames(writer, stem, '.canvas'), stamp: () => stampOf(shown), merge: canvasMerge(id, () => planForest(context, shown)) }
    return { id: `overview ${id}`, folder: folderOf(workspace), sharesFolder: true, workspace, files: [file] }
  })

  const base: PlannedFile = { id: fileId.base, name: `${words.conversations}.base`, stamp: () => '', merge: wholeFileMerge(() => renderBase(words)) }
  const home: PlannedFile = {
    id: fileId.home(writer.id),
    ...overviewNames(writer, 'Grove', '.md'),
    stamp: () => hash(stampOf(newestFirst), forests.map(({ files }) => files.map(({ id }) => context.pathOf(id))).join()),
    merge: markdownMerge(() => renderHome(context, writer.id, newestFirst)),
  }
  const alone = (format: 'base' | 'home', file: PlannedFile): FileGroup[] =>
    settings.formats.includes(format) ? [{ id: `overview ${format}`, folder: settings.folder, sharesFolder: true, files: [file] }] : []
  return [...alone('base', base), ...(settings.formats.includes('forest') ? forests : []), ...alone('home', home)]
}

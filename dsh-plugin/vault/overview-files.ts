import { groupBy } from '../../shared-format/group.ts'
import { hash } from '../../shared-format/hash.ts'
import type { Tree } from '../../shared-format/model.ts'
import { fileId } from '../../shared-format/render/context.ts'
import { planForest } from '../../shared-format/render/forest.ts'
import { renderBase, renderHome } from '../../shared-format/render/home.ts'
import type { NoteContext } from '../../shared-format/render/note.ts'
import { workspaceName } from '../../shared-format/render/phrases.ts'
import { fileName } from '../../shared-format/safe-text/file-name.ts'
import type { Settings } from '../../shared-format/settings.ts'
import { canvasMerge, markdownMerge, wholeFileMerge } from './file-kinds.ts'
import type { FileGroup, PlannedFile } from './groups.ts'
import { branchStamp } from './tree-files.ts'

/** This DSH home, among the others that may write to the same vault. */
export interface Writer {
  id: string
  machine: string
}

export const isOverview = (group: string): boolean => group.startsWith('overview ')

/** A forest canvas for each workspace, then the home note and the Base. `workspaces` may name some that have no tree left. */
export function overviewFiles(
  context: NoteContext, settings: Settings, writer: Writer, trees: readonly Tree[], workspaces: readonly string[], folderOf: (workspace: string) => string,
): FileGroup[] {
  const { words } = context
  const newestFirst = trees.toSorted((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1))
  const names = (stem: string, extension: string): Pick<PlannedFile, 'name' | 'otherName'> =>
    ({ name: stem + extension, otherName: `${stem} (${fileName(writer.machine, writer.id)})${extension}` })
  const stampOf = (shown: readonly Tree[]): string => hash(context.pathOf(fileId.base) ?? '', shown.map(tree =>
    context.pathOf(fileId.canvas(tree.id)) + tree.branches.map(branch => branchStamp(branch) + context.pathOf(fileId.note(branch.id))).join()).join())

  const byWorkspace = new Map([...workspaces.map((workspace): [string, Tree[]] => [workspace, []]), ...groupBy(newestFirst, ({ workspace }) => workspace)])
  const forests = [...byWorkspace].map(([workspace, shown]): FileGroup => {
    const id = fileId.forest(writer.id, workspace)
    const stem = `${fileName(workspaceName(words, workspace), words.noWorkspace)} - ${words.forest}`
    const file = { id, ...names(stem, '.canvas'), stamp: () => stampOf(shown), merge: canvasMerge(id, () => planForest(context, shown)) }
    return { id: `overview ${id}`, folder: folderOf(workspace), sharesFolder: true, workspace, files: [file] }
  })

  const base: PlannedFile = { id: fileId.base, name: `${words.conversations}.base`, stamp: () => '', merge: wholeFileMerge(renderBase(words)) }
  const home: PlannedFile = {
    id: fileId.home(writer.id),
    ...names('Grove', '.md'),
    stamp: () => hash(stampOf(newestFirst), forests.map(({ files }) => files.map(({ id }) => context.pathOf(id))).join()),
    merge: markdownMerge(() => renderHome(context, writer.id, newestFirst)),
  }
  const alone = (format: 'base' | 'home', file: PlannedFile): FileGroup[] =>
    settings.formats.includes(format) ? [{ id: `overview ${format}`, folder: settings.folder, sharesFolder: true, files: [file] }] : []
  return [...alone('base', base), ...(settings.formats.includes('forest') ? forests : []), ...alone('home', home)]
}

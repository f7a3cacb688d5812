import type { Branch, Language, Level, Tree } from '../../../shared-format/model.ts'
import { type ExportFormat, exportTrees } from '../../../shared-format/render/export.ts'
import { titleOf, workspaceName } from '../../../shared-format/render/phrases.ts'
import { fileName } from '../../../shared-format/safe-text/file-name.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import { readingWords } from '../../../shared-format/words/reading.ts'
import { select } from '../../vault/selection.ts'
import type { Caller, Host } from '../host.ts'
import { awaitHistory, freshSession, locateBranch } from '../locate.ts'
import { saveInVault } from '../vault.ts'
import { allTrees, historyOf, lineageOf, newestFirst } from './relatives.ts'

export interface ExportRequest {
  sessionId: string
  format: ExportFormat
  /** `lineage` is the branch with its ancestors and descendants. `forest` is another name for `workspace`. */
  scope: 'conversation' | 'lineage' | 'tree' | 'workspace' | 'forest'
  level: Level
  language?: Language
}

interface ExportedFile {
  title: string
  extension: string
  text: string
}

/** One conversation as a tree of its own. The renderers mark the turns that another session ran as inherited. */
function alone(host: Host, tree: Tree, branch: Branch): Tree {
  const history = historyOf(host, branch)
  const turnNotes = Object.fromEntries(history.flatMap(({ turn, note }) => (note === undefined ? [] : [[turn.turn, note]])))
  return { ...tree, id: branch.id, title: branch.title, branches: [{ ...branch, parent: undefined, turns: history.map(({ turn }) => turn), turnNotes }] }
}

function withLineage(tree: Tree, branch: Branch): Tree {
  const { ancestors, descendants } = lineageOf(tree, branch)
  return { ...tree, branches: [...ancestors, branch, ...descendants] }
}

async function render(host: Host, request: ExportRequest, caller: Caller, shown: (tree: Tree) => Tree | undefined): Promise<ExportedFile> {
  const { sessionId, format, scope, level, language = caller.language } = request
  const words = fileWords[language]
  if (scope !== 'conversation') await awaitHistory(host, caller)
  const { header } = await freshSession(host, sessionId, caller)
  const file = (name: string, trees: Tree[], workspace?: string): ExportedFile => {
    const kind = { mindmap: words.map, outline: words.outline, titles: readingWords[language].titles, canvas: '', json: '' }[format]
    return {
      title: kind ? `${name} - ${kind}` : name,
      extension: kind ? '.md' : `.${format}`,
      text: exportTrees(trees, format, { words, level, items: turn => host.grove.cache.items(turn) }, workspace),
    }
  }
  if (scope === 'workspace' || scope === 'forest') {
    const trees = newestFirst(allTrees(host.grove.forest).filter(({ workspace }) => workspace === header.cwd))
    return file(workspaceName(words, header.cwd), trees.flatMap(tree => shown(tree) ?? []), header.cwd)
  }
  const { tree, branch } = await locateBranch(host, sessionId, caller)
  if (scope === 'conversation') return file(titleOf(words, branch), [alone(host, tree, branch)])
  const visible = shown(tree) ?? tree
  return file(titleOf(words, tree), [scope === 'lineage' ? withLineage(visible, branch) : visible])
}

/** A conversation, its lineage, its tree or its workspace as one file, from the renderers that write the vault. */
export async function exportFile(host: Host, request: ExportRequest, caller: Caller): Promise<{ name: string; text: string }> {
  const { title, extension, text } = await render(host, request, caller, tree => tree)
  return { name: fileName(title, 'Grove') + extension, text }
}

/** What the settings keep out of the vault is left out of the file too. */
export async function saveExport(host: Host, request: ExportRequest, caller: Caller): Promise<{ path: string }> {
  const { tree } = await locateBranch(host, request.sessionId, caller)
  const selection = select(host.grove.forest, host.grove.configuration().settings)
  const file = await render(host, request, caller, ({ id }) => selection.tree(id))
  return { path: saveInVault(host, caller, tree, [request.sessionId], file) }
}

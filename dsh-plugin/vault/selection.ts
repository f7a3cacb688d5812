import { isAbsolute } from 'node:path'
import type { Tree } from '../../shared-format/model.ts'
import { fileId } from '../../shared-format/render/context.ts'
import { workspaceName } from '../../shared-format/render/phrases.ts'
import { nameKey } from '../../shared-format/safe-text/file-name.ts'
import type { Settings } from '../../shared-format/settings.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { realPath } from '../files.ts'
import type { Forest } from '../forest/forest.ts'
import { absolute } from '../home.ts'
import type { FileRecord } from '../store/file-records.ts'

const DAY_MS = 24 * 3600_000

/** What the settings let into the vault. */
export interface Selection {
  /** The tree less its excluded conversations, or nothing if that leaves none. */
  tree(id: string): Tree | undefined
  isRecent(tree: Tree): boolean
  excludesWorkspace(this: void, folder: string): boolean
  excludesSession(this: void, id: string): boolean
  excludes(record: FileRecord): boolean
}

const folderKey = (path: string): string => nameKey(`${path.replace(/^\\\\\?\\(UNC)?/, '')}/`.replace(/[\\/]+/g, '/'))

/** As it is written, and with links resolved: DSH records either, and on macOS even `/tmp` is a link. */
const keysOf = (path: string): string[] => [path, ...(isAbsolute(path) || /^~([\\/]|$)/.test(path) ? [absolute(path), realPath(absolute(path))] : [])].map(folderKey)

export function select(forest: Forest, { exclude, historyDays, formats }: Settings): Selection {
  const conversations = new Set(exclude.conversations.flatMap(id => [id, `session-${id}`]))
  const workspaces = exclude.workspaces.flatMap(keysOf)
  const verdicts = new Map<string, boolean>()
  const pruned = new WeakMap<Tree, Tree | undefined>()

  // A path covers the folders inside it; a bare name is the name of the workspace's folder.
  function excludesWorkspace(folder: string): boolean {
    const verdict = verdicts.get(folder)
      ?? workspaces.some(entry => keysOf(folder).some(key => key.startsWith(entry)) || folderKey(workspaceName(fileWords.en, folder)) === entry)
    verdicts.set(folder, verdict)
    return verdict
  }

  // A fork holds a copy of its source's turns, and a subagent its parent's task, so they go with it.
  const excludesSession = (id: string): boolean =>
    conversations.size > 0 && [id, ...forest.ancestorsOf(id)].some(other => conversations.has(other))

  function tree(id: string): Tree | undefined {
    const whole = forest.tree(id)
    if (!whole || excludesWorkspace(whole.workspace)) return undefined
    if (!pruned.has(whole)) pruned.set(whole, forest.treeWithout(id, excludesSession))
    return pruned.get(whole)
  }

  /** A file of a format that is turned off is not written again, so it may go on showing what is now excluded. */
  function isOutdated({ id, group, session }: FileRecord): boolean {
    if (session !== undefined || id === fileId.base || formats.some(format => id.startsWith(format === 'mindmap' ? 'map' : format))) return false
    return forest.tree(group) ? tree(group) !== forest.tree(group) : conversations.size + workspaces.length > 0
  }

  return {
    tree,
    excludesWorkspace,
    excludesSession,
    isRecent: ({ updatedAt }) => !historyDays || updatedAt >= Date.now() - historyDays * DAY_MS,
    excludes: record =>
      (record.workspace !== undefined && excludesWorkspace(record.workspace)) || excludesSession(record.session ?? record.group) || isOutdated(record),
  }
}

import type { hostRoutes } from '../../shared-format/contract/host.ts'
import type { Tree } from '../../shared-format/model.ts'
import { anchorOf, fileId } from '../../shared-format/render/context.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { fileName } from '../../shared-format/safe-text/file-name.ts'
import { partOf } from '../../shared-format/tree.ts'
import { routeWords } from '../../shared-format/words/routes.ts'
import { HOLD_MS, holdFiles } from '../store/holds.ts'
import { writerOf } from '../vault/identity.ts'
import { acceptDeleted, removeExcluded, restoreDeleted } from '../vault/mending.ts'
import { addFile } from '../vault/naming.ts'
import { installObsidianPlugin } from '../vault/obsidian-plugin.ts'
import { isOverview } from '../vault/overview-files.ts'
import { select } from '../vault/selection.ts'
import type { Vault } from '../vault/vault.ts'
import type { Caller, Handlers, Host } from './host.ts'
import { locateBranch, locateTurn } from './locate.ts'

type VaultRoutes = Pick<typeof hostRoutes, Extract<keyof typeof hostRoutes, `vault/${string}`>>

function requireVault({ sync }: Host, { language }: Caller): Vault {
  const vault = sync.vault()
  if (!vault) throw new RouteError(409, 'no-vault', routeWords[language].noVault)
  if (!vault.shelves.disk.isThere()) throw new RouteError(409, 'vault-missing', routeWords[language].vaultMissing(vault.root))
  return vault
}

/**
 * Saves a new file beside a tree's, and returns its path in the vault. It is the user's from then on.
 * `sessionIds` are the conversations whose text it holds: an excluded one is refused.
 */
export function saveInVault(host: Host, caller: Caller, tree: Tree, sessionIds: readonly string[], file: { title: string; extension: string; text: string }): string {
  const vault = requireVault(host, caller)
  const { forest } = host.grove
  const selection = select(forest, host.grove.configuration().settings)
  if (!sessionIds.every(id => selection.tree(forest.treeIdOf(id) ?? '')?.branches.some(branch => branch.id === id))) {
    throw new RouteError(409, 'excluded', routeWords[caller.language].excluded)
  }
  return addFile(vault.shelves, vault.groupOf(tree), fileName(file.title, 'Grove') + file.extension, file.text)
}

export function vaultHandlers(host: Host): Handlers<VaultRoutes> {
  const { grove, sync } = host
  const thenSync = async <Result>(result: Result): Promise<Result> => {
    await sync.look()
    return result
  }

  return {
    async 'vault/files'({ sessionId, turn }, caller) {
      const { tree, branch } = await (turn ? locateTurn(host, sessionId, turn, caller) : locateBranch(host, sessionId, caller))
      const vault = sync.vault()
      const pathOf = (id: string): string | undefined => {
        const record = vault?.currentRecords().get(id)
        return record?.status === 'deleted' ? undefined : record?.path
      }
      return {
        vault: vault?.root,
        note: pathOf(fileId.note(branch.id, turn ? partOf(branch, turn) : 1)),
        anchor: turn ? anchorOf(turn) : undefined,
        canvas: pathOf(fileId.canvas(tree.id)),
        mindmap: pathOf(fileId.mindmap(tree.id)),
        outline: pathOf(fileId.outline(tree.id)),
        forest: pathOf(fileId.forest(writerOf(grove.home, grove.state).id, tree.workspace)),
      }
    },

    'vault/locate'({ path }) {
      const record = sync.vault()?.currentRecords().all().find(other => other.status !== 'deleted' && other.path.normalize() === path.normalize())
      return { treeId: record && !isOverview(record.group) ? record.group : undefined, sessionId: record?.session, workspace: record?.workspace }
    },

    'vault/hold'({ client, paths }) {
      holdFiles(grove.state.db, client, paths)
      return { ms: HOLD_MS }
    },

    'vault/renamed': () => thenSync({}),
    'vault/resume': (_, caller) => thenSync({ paths: acceptDeleted(requireVault(host, caller).shelves) }),
    'vault/remove-excluded': (_, caller) => thenSync(removeExcluded(requireVault(host, caller).shelves, grove)),

    async 'vault/restore'({ sessionId }, caller) {
      const treeId = sessionId === undefined ? undefined : (await locateBranch(host, sessionId, caller)).tree.id
      return thenSync({ paths: restoreDeleted(requireVault(host, caller).shelves, ({ group }) => treeId === undefined || group === treeId) })
    },

    'vault/install-plugin': (_, caller) => ({ folder: installObsidianPlugin(requireVault(host, caller).root) }),
  }
}

import type { readingRoutes } from '../../../shared-format/contract/reading.ts'
import { groupBy } from '../../../shared-format/group.ts'
import { itemsAt, promptsOf } from '../../../shared-format/levels.ts'
import { workspaceName } from '../../../shared-format/render/phrases.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import { readingWords } from '../../../shared-format/words/reading.ts'
import type { Handlers, Host } from '../host.ts'
import { freshSession, locateBranch, locateTurn } from '../locate.ts'
import { branchCard, treeCard } from '../../../shared-format/cards.ts'
import { changeFeed } from './changes.ts'
import { compare, saveComparison } from './compare.ts'
import { eventReader } from './event.ts'
import { exportFile, saveExport } from './export.ts'
import { allTrees, lineageOf, newestFirst } from './relatives.ts'
import { createSearch } from './search.ts'

export function readingHandlers(host: Host): Handlers<typeof readingRoutes> {
  const { forest, library, cache } = host.grove
  const feed = changeFeed(host)
  const readEvent = eventReader(host)

  return {
    workspaces: (_, { language }) => ({
      workspaces: [...groupBy(newestFirst(allTrees(forest)), ({ workspace }) => workspace)].map(([path, trees]) =>
        ({ path, name: workspaceName(fileWords[language], path), trees: trees.length, updatedAt: trees[0]?.updatedAt ?? 0 })),
    }),

    async forest({ workspace: named, sessionId, offset, limit }, caller) {
      const session = sessionId === undefined ? undefined : (library.sessions.get(sessionId) ?? await freshSession(host, sessionId, caller))
      const all = newestFirst(allTrees(forest))
      const workspace = named ?? session?.header.cwd ?? all[0]?.workspace ?? ''
      const first = forest.treeIdOf(sessionId ?? '')
      const trees = all.filter(tree => tree.workspace === workspace).sort((a, b) => Number(b.id === first) - Number(a.id === first))
      const end = offset + Math.max(1, limit)
      return { workspace, trees: trees.slice(offset, end).map(treeCard), total: trees.length, next: end < trees.length ? end : undefined, cursor: feed.cursor() }
    },

    async tree({ sessionId }, caller) {
      const tree = forest.tree(forest.treeIdOf(sessionId) ?? sessionId)
      return { tree: tree ?? (await locateBranch(host, sessionId, caller)).tree, cursor: feed.cursor() }
    },

    async lineage({ sessionId }, caller) {
      const { tree, branch } = await locateBranch(host, sessionId, caller)
      const { ancestors, descendants } = lineageOf(tree, branch)
      return { ancestors: ancestors.map(branchCard), branch: branchCard(branch), descendants: descendants.map(branchCard) }
    },

    async turn({ sessionId, turn: number, level }, caller) {
      const { branch, turn } = await locateTurn(host, sessionId, number, caller)
      return { branch: branch.id, turn, items: [...itemsAt(level, cache.items(turn))] }
    },

    async prompt({ sessionId, turn: number }, caller) {
      const [text] = promptsOf(cache.items((await locateTurn(host, sessionId, number, caller)).turn))
      if (text === undefined) throw new RouteError(404, 'prompt-not-found', readingWords[caller.language].noPrompt(number))
      return { text }
    },

    event: async ({ sessionId, seq }, caller) => ({ event: await readEvent(sessionId, seq, caller) }),
    search: createSearch(host),
    compare: ({ sessionIds }, caller) => compare(host, sessionIds, caller),
    'compare/save': ({ sessionIds }, caller) => saveComparison(host, sessionIds, caller),
    export: (request, caller) => exportFile(host, request, caller),
    'export/save': (request, caller) => saveExport(host, request, caller),
    changes: ({ cursor }, caller) => feed.after(cursor, caller),
  }
}

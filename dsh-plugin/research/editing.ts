import type { researchRoutes } from '../../shared-format/contract/research.ts'
import { titleOf } from '../../shared-format/render/phrases.ts'
import { runCommand } from '../../shared-format/research/commands.ts'
import { withAncestors } from '../../shared-format/research/graph.ts'
import { importGraph } from '../../shared-format/research/import.ts'
import type { Source } from '../../shared-format/research/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import type { Caller, Handlers, Host } from '../actions/host.ts'
import { findBranch } from '../actions/locate.ts'
import type { Follower } from './follow.ts'
import { isImportable, readForeign } from './import.ts'
import { storeOf } from './store.ts'

type ViewRoutes = Pick<typeof researchRoutes, 'research' | 'research/history' | 'research/change' | 'research/undo' | 'research/import'>

/** What the research view shows and does. */
export function editingHandlers(host: Host, follower: Follower): Handlers<ViewRoutes> {
  const store = storeOf(host.grove)

  /** A caller names a workspace by its path, and must not get to probe or read any other folder that way. */
  const isKnown = (workspace: string): boolean =>
    store.read(workspace).revision > 0 || [...host.grove.library.sessions.values()].some(({ header }) => header.cwd === workspace)

  /** For a subagent, the turn of the conversation that started it, directly or not. */
  function startedIn(id: string): Source | undefined {
    const { kind, parent } = findBranch(host, id)?.branch ?? {}
    return kind === 'subagent' && parent ? (startedIn(parent.id) ?? { session: parent.id, turn: parent.turn }) : undefined
  }

  function changing<Result>(workspace: string, { language }: Caller, work: () => Result): Result {
    if (!isKnown(workspace)) throw new RouteError(404, 'workspace-not-found', researchWords[language].errors.noWorkspace(workspace))
    const result = work()
    follower.announce()
    return result
  }

  return {
    research({ workspace, activity }, { language }) {
      const { graph } = store.read(workspace)
      const ids = withAncestors(graph.nodes, node => activity || node.standing !== 'automatic' || node.kind === 'goal')
      const nodes = [...graph.nodes.values()].filter(({ id }) => ids.has(id))
      const sessions = [...new Set(nodes.flatMap(({ sources }) => sources.map(({ session }) => session)))].flatMap(id => {
        const branch = findBranch(host, id)?.branch
        return branch ? [{ id, title: titleOf(fileWords[language], branch), startedIn: startedIn(id) }] : []
      })
      const edges = [...graph.edges.values()].filter(({ from, to }) => ids.has(from) && ids.has(to))
      return { nodes, edges, sessions, importable: isKnown(workspace) && isImportable(workspace) }
    },

    'research/history'({ workspace, ...filter }) {
      const { nodes } = store.read(workspace).graph
      const entries = store.history(workspace, filter).map(({ changes, ...entry }) => {
        const { before, after } = changes.find(({ id }) => id === entry.subject) ?? {}
        const title = nodes.get(entry.subject ?? '')?.title ?? (after?.title ?? before?.title ?? '') as string
        return { ...entry, title, changes: changes.length }
      })
      return { entries }
    },

    'research/change': ({ workspace, command }, caller) => changing(workspace, caller, () => {
      const authorship = { by: 'user', action: command.action, words: researchWords[caller.language] } as const
      const { result, seq } = store.write(workspace, authorship, draft => runCommand(draft, command).id, id => id)
      return { id: result, seq }
    }),

    'research/undo': ({ workspace, seq }, caller) => changing(workspace, caller, () => ({ seq: store.undo(workspace, seq, researchWords[caller.language]) })),

    'research/import': ({ workspace }, caller) => changing(workspace, caller, () => {
      const words = researchWords[caller.language]
      const foreign = readForeign(workspace, words)
      return store.write(workspace, { by: 'user', action: 'import', words }, draft => importGraph(draft, foreign)).result
    }),
  }
}

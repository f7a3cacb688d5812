import type { Item, Tree, Turn } from '../../shared-format/model.ts'
import { loadDecoder } from '../logs/frames.ts'
import { foldFile } from '../logs/log-file.ts'
import { sessionOf, summarise } from '../logs/summary.ts'
import { branchOf } from './build-tree.ts'
import { isSubagent } from './lineage.ts'

/** One log as a tree of one branch. Its inherited turns are shown, and not counted. */
export async function treeOfLog(path: string): Promise<{ tree: Tree; items: (turn: Turn) => readonly Item[] }> {
  await loadDecoder()
  const { state, turns: folded } = foldFile(path).fold
  const { id, cwd } = state.header
  const turns = folded.map((turn, n) => summarise(n < state.inherited ? '' : id, turn))
  const lastCopied = turns[state.inherited - 1]
  lastCopied?.points.push({ kind: 'fork', seq: Number.MAX_SAFE_INTEGER, text: '' })

  const session = sessionOf(state, turns)
  const kind = isSubagent(session) ? 'subagent' : lastCopied ? 'fork' : 'root'
  const branch = branchOf(session, turns, turns.slice(state.inherited), { kind, sourceGone: false })
  const items = new Map(turns.map((turn, n) => [turn, folded[n]?.items]))
  return { tree: { id, title: branch.title, workspace: cwd, updatedAt: branch.updatedAt, branches: [branch] }, items: turn => items.get(turn) ?? [] }
}

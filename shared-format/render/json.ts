import { answerOf, itemsAt, promptsOf } from '../levels.ts'
import type { Branch, BranchPoint, Stats, Tree, Turn } from '../model.ts'
import { redactedJson } from '../safe-text/redact.ts'
import { cacheHitRate } from '../stats.ts'
import { indexOf } from '../tree.ts'
import type { RenderContext } from './context.ts'

const measures = (stats: Stats): object => ({ ...stats, cacheHitRate: cacheHitRate(stats.usage) })

const pointJson = ({ kind, text, outcome, options, childId }: Omit<BranchPoint, 'seq'>): object => ({ kind, text, outcome, options, childId })

function turnJson(context: RenderContext, tree: Tree, branch: Branch, turn: Turn): object {
  const items = context.items(turn)
  const forks = indexOf(tree).leaving(branch.id, turn.turn).filter(({ kind }) => kind !== 'subagent')
  return {
    turn: turn.turn,
    inherited: turn.session !== branch.id,
    status: turn.status,
    error: turn.error,
    startedAt: turn.startedAt,
    model: turn.model,
    prompts: promptsOf(items),
    answer: answerOf(items),
    ...measures(turn.stats),
    files: turn.files,
    note: branch.turnNotes[turn.turn],
    branchPoints: [...turn.points.map(pointJson), ...forks.map(({ id, title }) => pointJson({ kind: 'fork', text: title, childId: id }))],
    items: context.level === 'compact' ? undefined : itemsAt(context.level, items),
  }
}

function branchJson(context: RenderContext, tree: Tree, branch: Branch): object {
  const { id, title, kind, parent, createdAt, state, model, files, note, mark, returns } = branch
  const turns = branch.turns.map(turn => turnJson(context, tree, branch, turn))
  return { id, title, kind, parent, createdAt, state, model, note, mark, returns, totals: measures(branch.stats), files: files.map(({ path }) => path), turns }
}

/** The first branch at the top level, and any others under `branches`. */
export function renderJson(context: RenderContext, tree: Tree): string {
  const [root, ...branches] = tree.branches.map(branch => branchJson(context, tree, branch))
  const json = { workspace: tree.workspace, ...root, branches: branches.length > 0 ? branches : undefined }
  return `${redactedJson(json, 2)}\n`
}

import { groupBy } from '../../shared-format/group.ts'
import type { Branch, BranchPoint } from '../../shared-format/model.ts'
import { plainLine } from '../../shared-format/safe-text/line.ts'

/**
 * Puts each subagent at the turn that started it, and names it in that turn's branch point.
 * A foreground subagent in format 0 is not named in its parent's log, so it is found by time and by its label.
 */
export function attachSubagents(branches: ReadonlyMap<string, Branch>): void {
  const subagents = [...branches.values()].filter(({ kind }) => kind === 'subagent')
  for (const [parentId, children] of groupBy(subagents, ({ parent }) => parent?.id)) {
    const parent = branches.get(parentId ?? '')
    if (!parent) continue
    const { turns } = parent
    const named = new Map(turns.flatMap((turn, n) => turn.points.map(({ childId }) => [childId, n])))
    for (const child of children) {
      const n = named.get(child.id) ?? turns.findLastIndex(({ startedAt }) => startedAt <= child.createdAt)
      const turn = turns[n]
      child.parent = { id: parent.id, turn: turn?.turn ?? 0 }
      if (!turn || named.has(child.id)) continue
      const isFree = ({ kind, childId }: BranchPoint): boolean => kind === 'subagent' && !childId
      const point = turn.points.find(point => isFree(point) && plainLine(point.text, 400) === child.title) ?? turn.points.find(isFree)
      if (point) turns[n] = { ...turn, points: turn.points.map(other => (other === point ? { ...point, childId: child.id } : other)) }
    }
  }
}

import { groupBy } from '../../shared-format/group.ts'
import type { Branch, Tree, Turn } from '../../shared-format/model.ts'
import { plainLine } from '../../shared-format/safe-text/line.ts'
import { stateOf, statsOfTurns } from '../../shared-format/stats.ts'
import type { Session } from '../logs/summary.ts'
import { type AnnotationSource, annotationsOf, NO_ANNOTATIONS } from './annotations.ts'
import { type Genealogy, isSubagent } from './lineage.ts'
import { markSharedFiles } from './shared-files.ts'
import { attachSubagents } from './subagents.ts'

const TITLE_COLUMNS = 400
const PROMPT_TITLE_COLUMNS = 60

export interface Surroundings {
  genealogy: Genealogy
  annotations: AnnotationSource
  exists(sessionId: string): boolean
  archived: ReadonlySet<string>
}

/** A title that a fork only inherited says nothing about the fork, so its own first prompt comes before that. */
function titleOf({ title, label }: Session, turns: readonly Turn[], isRoot: boolean): string {
  const opening = turns.find(({ prompts }) => prompts[0])?.prompts[0]
  const chosen = title?.by === 'chosen' || (isRoot && title?.by === 'inherited') ? title.text : undefined
  return plainLine(label || chosen || '', TITLE_COLUMNS) || plainLine(opening ?? title?.text ?? '', PROMPT_TITLE_COLUMNS)
}

/** `turns` are the ones drawn on it. Those that it did not run are counted only if no other branch does. */
export function branchOf(session: Session, turns: Turn[], counted: readonly Turn[], place: Pick<Branch, 'kind' | 'parent' | 'sourceGone'>): Branch {
  const { id, createdAt } = session.header
  return {
    id,
    ...place,
    ...NO_ANNOTATIONS,
    title: titleOf(session, turns, place.parent === undefined),
    createdAt,
    updatedAt: Math.max(createdAt, session.updatedAt),
    archived: false,
    state: stateOf(turns.at(-1)),
    turns,
    stats: statsOfTurns(counted),
    model: turns.findLast(({ model }) => model)?.model,
    files: [...new Set(counted.flatMap(({ files }) => files))].map(path => ({ path, alsoIn: [] })),
  }
}

function depthFirst(branches: readonly Branch[]): Branch[] {
  const children = groupBy(branches, ({ parent }) => parent?.id)
  const ordered = new Set<Branch>()
  // The second round picks up any that name each other as parents.
  for (const start of [...(children.get(undefined) ?? []), ...branches]) {
    if (ordered.has(start)) continue
    start.parent = undefined
    for (let stack = [start], branch; (branch = stack.pop());) {
      if (ordered.has(branch)) continue
      ordered.add(branch)
      stack = stack.concat((children.get(branch.id) ?? []).toSorted((a, b) => (a.parent?.turn ?? 0) - (b.parent?.turn ?? 0)).reverse())
    }
  }
  return [...ordered]
}

/** One merged tree from its sessions, given oldest first: each turn once, and each fork at the turn where it really leaves. */
export function buildTree(id: string, sessions: readonly Session[], around: Surroundings): Tree | undefined {
  const { genealogy } = around
  const branches = new Map<string, Branch>()
  const members = new Set(sessions.map(({ header }) => header.id))
  /** Who draws each turn whose session is gone: the oldest fork that has a copy. */
  const heirs = new Map<string, string>()

  function nearestMember(start: string | undefined): string | undefined {
    const line = new Set([start])
    for (const other of line) {
      if (other === undefined || members.has(other)) return other
      line.add(genealogy.lineageOf(other)?.source)
    }
    return undefined
  }

  for (const session of [...sessions.filter(session => !isSubagent(session)), ...sessions.filter(isSubagent)]) {
    const self = session.header.id
    const { origins, source, edge } = genealogy.place(session)
    const takenOver: Turn[] = []
    let parent: Branch['parent']
    origins.forEach((origin, n) => {
      const turn = session.turns[n] as Turn
      const holder = around.exists(origin) ? origin : heirs.get(`${n} ${origin}`)
      if (holder === undefined) {
        heirs.set(`${n} ${origin}`, self)
        takenOver.push({ ...turn, session: origin })
      } else if (takenOver.length === 0) parent = { id: holder, turn: turn.turn }
    })

    const clonedFrom = edge?.kind === 'clone' ? (parent ?? { id: edge.parent, turn: 0 }) : undefined
    if (clonedFrom || (parent && !members.has(parent.id))) parent = undefined
    // With no turn in common, or as a subagent, it hangs on the session that it names.
    const named = clonedFrom ? undefined : nearestMember(source)
    if (named !== undefined && named !== self && (origins.length === 0 || (isSubagent(session) && named === source))) parent = { id: named, turn: 0 }

    const turns = [...takenOver, ...session.turns.slice(session.inherited)]
    const kind = isSubagent(session) ? 'subagent' : clonedFrom ? 'clone' : parent ? 'fork' : 'root'
    const branch = branchOf(session, turns, turns, { kind, parent, sourceGone: source !== undefined && !around.exists(source) })
    branches.set(self, { ...branch, ...annotationsOf(around.annotations, self, turns, isSubagent(session)), clonedFrom, archived: around.archived.has(self) })
  }

  for (const branch of branches.values()) {
    const source = branches.get(branch.parent?.id ?? '')
    if (!branch.parent || !source) continue
    if (branch.kind === 'fork' && branch.parent.turn === 0) branch.parent.id = topOf(source, branches).id
    // A log that was cut back may lack the turn that a fork copied.
    const { turn } = branch.parent
    if (turn > 0) branch.parent.turn = source.turns.findLast(other => other.turn <= turn)?.turn ?? 0
  }
  attachSubagents(branches)

  const ordered = depthFirst([...branches.values()])
  const [root] = ordered
  if (!root || (root.kind !== 'clone' && ordered.every(({ turns }) => turns.length === 0))) return undefined
  markSharedFiles(branches)
  const updatedAt = ordered.reduce((latest, branch) => Math.max(latest, branch.updatedAt), 0)
  const title = root.title || (ordered.find(branch => branch.title)?.title ?? '')
  return { id, title, workspace: sessions[0]?.header.cwd ?? '', updatedAt, branches: ordered }
}

/** A fork that keeps no turn shares nothing with the branch that it was made from, so it starts at the top. */
function topOf(branch: Branch, branches: ReadonlyMap<string, Branch>): Branch {
  const line = new Set([branch])
  for (const { parent } of line) line.add(branches.get(parent?.id ?? '') ?? branch)
  return [...line].at(-1) ?? branch
}

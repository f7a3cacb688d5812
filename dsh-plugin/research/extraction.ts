import type { Item, Turn } from '../../shared-format/model.ts'
import { titleOf } from '../../shared-format/render/phrases.ts'
import type { Place } from '../../shared-format/research/commands.ts'
import type { Draft } from '../../shared-format/research/draft.ts'
import { noteGoal, noteMark, noteTurn } from '../../shared-format/research/extract.ts'
import { type Graph, pathTo, survivorOf } from '../../shared-format/research/graph.ts'
import { goalIn } from '../../shared-format/research/ideas.ts'
import { isLive, isOpen } from '../../shared-format/research/model.ts'
import { redact } from '../../shared-format/safe-text/redact.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { findBranch } from '../actions/locate.ts'
import type { Grove } from '../grove.ts'
import type { Session } from '../logs/summary.ts'
import { type SessionMarks, storeOf } from './store.ts'

export type OnExtracted = (session: Session, turn: Turn, items: Item[]) => void

/** A conversation that has not said what it wants by then has no goal. */
const GOAL_TURNS = 5

/** Where a conversation stands, allowing for nodes that have since been merged, rejected or removed. */
export function placeOf(graph: Graph, marks: SessionMarks): Place {
  const alive = (id: string | undefined): string | undefined => pathTo(graph.nodes, survivorOf(graph, id)?.id).findLast(isLive)?.id
  const goal = alive(marks.goal)
  return { goal, focus: alive(marks.focus) ?? goal }
}

/** Ideas go under the open topic that the conversation is in, or else under its goal. */
export function shelfOf(graph: Graph, marks: SessionMarks): { goal?: string; topic?: string } {
  const { goal, focus } = placeOf(graph, marks)
  return { goal, topic: pathTo(graph.nodes, focus).findLast(node => node.kind === 'topic' && isLive(node) && isOpen(node) && !node.archived)?.id }
}

function byRule(grove: Grove, { header }: Session, turn: number, work: (draft: Draft) => void): void {
  const words = researchWords[grove.configuration().language]
  storeOf(grove).write(header.cwd, { by: 'rule', action: 'extract', source: { session: header.id, turn }, words }, work)
}

/** A fork or a subagent works toward its source's goal. Any other conversation's comes from its first prompt with any substance. */
export function settleGoal(grove: Grove, session: Session, passed = new Set<string>()): void {
  const store = storeOf(grove)
  const { id, cwd, origin } = session.header
  if (store.marksOf(id).goal !== undefined || passed.has(id)) return
  passed.add(id)
  for (const source of [...grove.forest.ancestorsOf(id)].flatMap(other => grove.library.sessions.get(other) ?? []).reverse()) {
    if (source.header.cwd !== cwd) continue
    settleGoal(grove, source, passed)
    const { goal } = store.marksOf(source.header.id)
    if (goal !== undefined) return store.mark(id, { goal })
  }
  for (const turn of origin === 'subagent' ? [] : session.turns.slice(0, GOAL_TURNS)) {
    const title = goalIn(turn.prompts[0] ?? '')
    if (title) return byRule(grove, session, turn.turn, draft => store.marksOf(id).goal ?? store.mark(id, { goal: noteGoal(draft, title).id }))
  }
}

function followMark(grove: Grove, session: Session): void {
  const store = storeOf(grove)
  const { id, cwd } = session.header
  const { mark } = grove.annotations.of(id)
  const reason = mark?.kind === 'dead-end' ? redact(mark.reason) : undefined
  if (reason === store.marksOf(id).deadEnd) return
  // What this process has in memory may be older than what another has already put into the tree.
  const stored = grove.state.db.get<{ json: string }>('SELECT json FROM annotations WHERE session = ?', id)?.json ?? '{}'
  if (JSON.stringify((JSON.parse(stored) as { mark?: unknown }).mark) !== JSON.stringify(mark)) return
  const { language } = grove.configuration()
  const title = titleOf(fileWords[language], findBranch({ grove }, id)?.branch ?? { title: '' })
  const source = { session: id, turn: session.lastEnded || undefined }
  settleGoal(grove, session)
  store.write(cwd, { by: 'user', action: 'mark', source, words: researchWords[language] }, draft => {
    const { goal, topic } = shelfOf(draft.graph, store.marksOf(id))
    noteMark(draft, id, reason === undefined ? undefined : { title, reason }, topic ?? goal)
    store.mark(id, { deadEnd: reason })
  })
}

const turnsAfter = (session: Session, { extracted = 0 }: SessionMarks): Turn[] =>
  session.turns.slice(session.inherited).filter(({ turn, status }) => turn > extracted && status !== 'running')

/** The sessions for which `extractSession` may have something to do. */
export function mayBeBehind(grove: Grove): string[] {
  const all = storeOf(grove).allMarks()
  return [...grove.library.sessions].flatMap(([id, session]) => {
    const marks = all.get(id) ?? {}
    return marks.deadEnd !== undefined || grove.annotations.of(id).mark || session.lastEnded > (marks.extracted ?? 0) ? id : []
  })
}

/** Brings the tree up to date with one session, and yields after each turn. Each is noted by just one process, along with its mark. */
export function* extractSession(grove: Grove, id: string, onExtracted?: OnExtracted): Generator<void> {
  const store = storeOf(grove)
  const session = grove.forest.treeIdOf(id) === undefined ? undefined : grove.library.sessions.get(id)
  if (!session) return
  followMark(grove, session)
  for (const turn of turnsAfter(session, store.marksOf(id))) {
    const items = grove.cache.items(turn)
    let isNoted = false
    settleGoal(grove, session)
    byRule(grove, session, turn.turn, draft => {
      const marks = store.marksOf(id)
      if (turn.turn <= (marks.extracted ?? 0)) return
      isNoted = noteTurn(draft, fileWords[grove.configuration().language], turn, items, shelfOf(draft.graph, marks))
      store.mark(id, { extracted: turn.turn })
    })
    if (isNoted) onExtracted?.(session, turn, items)
    yield
  }
}

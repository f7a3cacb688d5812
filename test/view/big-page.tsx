// Runs in the browser: the view on its own, over made-up trees of about 5,000 nodes.
import { createRoot } from 'react-dom/client'
import { branchCard } from '../../shared-format/cards.ts'
import type { Branch, Tree } from '../../shared-format/model.ts'
import { emptyStats } from '../../shared-format/stats.ts'
import { GroveView, viewCss, type ViewHost } from '../../shared-view/index.ts'

function branch(id: string, turns: number, parent?: Branch['parent']): Branch {
  return {
    id, parent, kind: parent ? 'fork' : 'root', title: `Branch ${id}`, createdAt: 0, updatedAt: 0, sourceGone: false, archived: false, state: 'completed',
    stats: emptyStats(), files: [], turnNotes: {}, unread: false, returns: [], madeByGrove: false,
    turns: Array.from({ length: turns }, (_, index) => (parent?.turn ?? 0) + index + 1).map(turn => ({
      session: id, turn, key: `${id} ${turn}`, revision: '', status: 'completed', startedAt: 0, stats: emptyStats(), tools: [], files: [], points: [],
      prompts: [`Question ${turn} of ${id}, long enough to be cut off`], answer: 'An answer that runs on over more than two lines. '.repeat(4),
    })),
  }
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index)
const tree = (branches: Branch[]): Tree => ({ id: branches[0]!.id, title: 'Big', workspace: '/big', updatedAt: 0, branches })

const SHAPES = {
  /** 500 forks of one turn. */
  wide: () => [tree([branch('root', 3), ...range(500).map(n => branch(`w${n}`, 9, { id: 'root', turn: 2 }))])],
  /** A fork of a fork, 200 deep. */
  deep: () => [tree([branch('root', 24), ...range(200).map(n => branch(`d${n}`, 24, { id: n ? `d${n - 1}` : 'root', turn: n + 1 }))])],
  forest: () => range(1000).map(n => (n ? `t${n}` : 'root')).map(id => tree([branch(id, 2), ...range(4).map(n => branch(`${id}-${n}`, 1, { id, turn: 1 }))])),
}
export type Shape = keyof typeof SHAPES

const frame = (): Promise<number> => new Promise(requestAnimationFrame)

/** Resolves, once cards are on screen, to the milliseconds since mounting began. */
async function show(shape: Shape): Promise<number> {
  const trees = SHAPES[shape]()
  const answers: Record<string, string> = {
    tree: JSON.stringify({ tree: trees[0] }),
    forest: JSON.stringify({ workspace: '/big', trees: trees.map(({ branches, ...rest }) => ({ ...rest, branches: branches.map(branchCard) })) }),
    changes: '{"cursor":"0"}',
    workspaces: '{"workspaces":[]}',
  }
  const call = async (name: string, input: { cursor?: string }) => (input.cursor || !answers[name] ? new Promise(() => {}) : JSON.parse(answers[name]))
  const host = { call, language: 'en', openSession() {}, notify() {}, prefs: { get: () => undefined, set() {} } } as ViewHost
  document.body.innerHTML = `<style>body { margin: 0 } ${viewCss}</style><main style="height: 100vh"></main>`
  const start = performance.now()
  createRoot(document.querySelector('main')!).render(<GroveView host={host} sessionId="root" initialView={shape === 'forest' ? 'forest' : 'tree'} />)
  while (document.querySelectorAll('[role=treeitem]').length < 2) await frame()
  await frame()
  return performance.now() - start
}

Object.assign(window, { show })

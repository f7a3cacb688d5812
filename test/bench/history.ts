import { readFileSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import type { Dialect } from '../harness/log-file.ts'
import { type Log, logBuilder } from '../harness/logs.ts'
import { writeFiles } from '../harness/paths.ts'
import { type Effort, times, workday } from './workday.ts'

const WORKSPACES = 8

export const inBothDialects = <T>(make: (dialect: Dialect) => T): Record<Dialect, T> => ({ v0: make('v0'), v4: make('v4') })

/** A project folder. DSH lists and forks only sessions whose folder exists. */
export function project(folder: string, name = 'project'): string {
  writeFiles(join(folder, name, '.git'), {})
  return join(folder, name)
}

export interface History {
  home: string
  /** Oldest first. */
  trees: { title: string, workspace: string, ids: string[] }[]
  /** The last words of every turn. */
  turns: string[]
}

/** Sessions of three turns each, in eight workspaces. Every fifth tree has two forks. */
export function writeHistory(folder: string, dialect: Dialect, sessions: number, effort: Effort): History {
  const history: History = { home: join(folder, `${dialect}-${sessions}`), trees: [], turns: [] }
  const builder = logBuilder(history.home, { dialect, paced: true })
  const workspaces = times(WORKSPACES, index => project(folder, `project-${index + 1}`))
  let made = 0
  function work(log: Log, turns: number): string {
    const addTurn = workday(log, ++made, effort)
    history.turns.push(...times(turns, () => addTurn()))
    return log.id
  }
  while (made < sessions) {
    const index = history.trees.length
    const [title, workspace] = [index % 3 === 0 ? `排查第 ${index + 1} 个问题` : `Look into problem ${index + 1}`, workspaces[index % WORKSPACES]!]
    const root = builder.create({ title, cwd: workspace })
    const ids = [work(root, 3), ...times(index % 5 === 0 ? Math.min(2, sessions - made) : 0, n => work(root.fork(n + 1), 2 - n))]
    history.trees.push({ title, workspace, ids })
  }
  return history
}

export const written = ({ trees, turns }: History): { turns: string[], trees: number } => ({ turns, trees: trees.length })

/** Adds turns to the log, and takes them off its file again, to be appended later. */
export function holdBack({ path }: Log, count: number, addTurn: () => string): { words: string, bytes: Buffer }[] {
  const { size } = statSync(path)
  const spans = times(count, () => ({ start: statSync(path).size, words: addTurn(), end: statSync(path).size }))
  const whole = readFileSync(path)
  truncateSync(path, size)
  return spans.map(({ start, words, end }) => ({ words, bytes: Buffer.from(whole.subarray(start, end)) }))
}

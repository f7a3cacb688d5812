import { join } from 'node:path'
import { type Log, logBuilder } from '../harness/logs.ts'
import { project } from './history.ts'
import { author, times, workday } from './workday.ts'

const TURNS_PER_FORK = 8
const TURNS_PER_SUBAGENT = 4
const OTHERS_PER_TURN = 2

/**
 * One workspace after months of use: a conversation of `length` turns with forks and subagents, and twice as many short ones.
 * The forks write the same files, and each conversation has ideas for the research tree.
 */
export function writeBusyWorkspace(folder: string, length: number) {
  const [home, cwd] = [join(folder, `busy-${length}`), project(folder)]
  const builder = logBuilder(home, { dialect: 'v0', cwd })
  const { name } = author(1)
  let seed = 0

  function think(log: Log): void {
    const reasoning = `I suspect ${name()} holds ${name()} while ${name()} waits. The root cause is that ${name()} skips ${name()} after ${name()}.`
    const tools = [{ name: 'edit', args: { file_path: `src/part-${++seed % 20}.ts`, old_string: 'a', new_string: 'b' }, result: 'Edited' }]
    log.turn({ prompt: `Why does ${name()} stall ${name()}?`, reasoning, tools })
  }

  function work(log: Log, turns: number): Log {
    const addTurn = workday(log, ++seed, 'chat')
    times(turns, () => addTurn())
    think(log)
    return log
  }

  const others = times(length * OTHERS_PER_TURN, n => work(builder.create({ title: `Look into problem ${n + 1}` }), 2).id)
  const root = builder.create({ title: 'A long month' })
  for (let n = 0; n < length / TURNS_PER_SUBAGENT; n++) {
    const open = work(root, TURNS_PER_SUBAGENT - 2).begin(`Have ${name()} reviewed`)
    open.subagent({ label: `Review ${n + 1}`, prompt: `Review ${name()}` })
    open.finish('It is reviewed.')
  }
  const forks = times(Math.ceil(length / TURNS_PER_FORK), n => work(root.fork(1 + n % Math.min(length, 20)), 1).id)
  return { home, cwd, root: root.id, forks, others }
}

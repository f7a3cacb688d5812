import type { Dsh } from '../harness/dsh.ts'
import { call, type Reply } from '../harness/model.ts'

/** Plays some conversations, and returns for each session a plain phrase from its last answer. */
export type Story = (dsh: Dsh) => Promise<Record<string, string>>

/** Markdown as an indented template literal, with `~` standing for a backtick. Backslashes stay as typed. */
export function md(strings: TemplateStringsArray): string {
  const text = strings.raw.join('').replaceAll('~', '`').trimEnd()
  const indent = /^\n( *)/.exec(text)?.[1] ?? ''
  return text.replaceAll(`\n${indent}`, '\n').trimStart()
}

export const read = (paths: string[], rest: Reply = {}): Reply =>
  ({ ...rest, tools: paths.map(file_path => ({ name: 'read', args: { file_path } })) })

export const write = (file_path: string, content: string, rest?: Reply): Reply => call('write', { file_path, content: `${content}\n` }, rest)

export const edit = (file_path: string, old_string: string, new_string: string, rest?: Reply): Reply =>
  call('edit', { file_path, old_string, new_string }, rest)

/** A to-do list with the first `done` items finished and the next one under way. */
export const todos = (items: string[], done: number): Reply => call('todo_write', {
  todos: items.map((content, index) => ({ content, status: index < done ? 'completed' : index === done ? 'in_progress' : 'pending' })),
})

export function ask(header: string, question: string, options: Record<string, string>, rest?: Reply): Reply {
  const choices = Object.entries(options).map(([label, description]) => ({ label, description }))
  return call('ask_user_question', { questions: [{ id: 'choice', header, question, options: choices }] }, rest)
}

export async function branch(dsh: Dsh, source: string, turn: number, title: string): Promise<string> {
  const id = await dsh.fork(source, turn)
  await dsh.rename(id, title)
  return id
}

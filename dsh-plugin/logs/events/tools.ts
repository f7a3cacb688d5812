import * as z from 'zod'
import type { ToolCall } from '../../../shared-format/model.ts'
import { Content, fromJson, textOf } from '../content.ts'
import { addPoint, clipDetail, clipPoint, type FoldedTurn, type Handler, on, ownTurn } from '../fold-state.ts'
import { askQuestions, settleQuestions } from './asks.ts'
import { delegate, settleDelegation } from './delegation.ts'

const text = z.string().optional().catch(undefined)
const Arguments = z.object({ file_path: text, path: text, command: text, pattern: text, query: text, url: text, description: text, plan: text, input: text })
type Arguments = z.infer<typeof Arguments>

/** The lines of a patch that name a file. Every line of content starts with a space or a sign. */
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm

function filesWrittenBy(tool: string, { file_path, path, command, input = '' }: Arguments): string[] {
  if (tool === 'apply_patch') return [...input.matchAll(PATCHED_FILE)].map(([, file = '']) => file.trim())
  const file = file_path ?? path
  const writes = tool === 'write' || tool === 'edit' || (tool === 'str_replace_editor' && command !== 'view')
  return writes && file ? [file] : []
}

/** One spelling for each file, relative to the working folder where it lies inside. The log may be from another system. */
function addFile(turn: FoldedTurn, cwd: string, written: string): void {
  const folder = `${cwd.replaceAll('\\', '/')}/`
  const path = written.replaceAll('\\', '/')
  const file = clipPoint(cwd && path.startsWith(folder) ? path.slice(folder.length) : path.replace(/^\.\//, ''))
  if (!turn.files.includes(file)) turn.files.push(file)
}

/** A call made by the model's own code, inside another call. */
const nestedCall = on(z.object({ name: z.string(), arguments: Arguments, isError: z.boolean().optional() }), (state, call) => {
  const turn = ownTurn(state)
  if (turn && !call.isError) for (const file of filesWrittenBy(call.name, call.arguments)) addFile(turn, state.header.cwd, file)
})

const Result = z.object({
  message: z.object({ source: z.object({ callId: z.string() }), content: Content, isError: z.boolean().optional() }),
})

export const toolEvents: Record<string, Handler> = {
  'tool/call': on(z.object({ callId: z.string(), name: z.string(), arguments: z.string() }), (state, call, at) => {
    const turn = ownTurn(state)
    if (!turn) return
    const { callId, name } = call
    const input = fromJson(Arguments, call.arguments) ?? {}
    const files = filesWrittenBy(name, input)
    const subject = input.file_path ?? input.pattern ?? input.path ?? input.command ?? input.query ?? input.url ?? input.description ?? files.join(', ')
    turn.stats.toolCalls++
    turn.items.push({ kind: 'tool', seq: at.seq, callId, name, subject: clipPoint(subject), arguments: clipDetail(call.arguments) })
    for (const file of files) turn.writes.push([callId, file])
    if (name === 'ask_user_question') askQuestions(state, at, callId, call.arguments)
    else if (name === 'exit_plan_mode') addPoint(state, at, { kind: 'plan', text: input.plan ?? '', outcome: 'proposed' })
    else delegate(state, at, call)
  }),

  'tool/result': on(Result, (state, { message }, at) => {
    const turn = ownTurn(state)
    // DSH replaces a result to shorten it; the first one is what the tool said.
    if (!turn || at.replaces) return
    const { callId } = message.source
    const call = turn.items.findLast((item): item is ToolCall => item.kind === 'tool' && item.callId === callId)
    if (!call) return
    const result = textOf(message.content)
    call.result = clipDetail(result)
    call.failed = message.isError ?? message.content[0]?.isError ?? false
    for (const [id, file] of turn.writes) if (id === callId && !call.failed) addFile(turn, state.header.cwd, file)
    turn.writes = turn.writes.filter(([id]) => id !== callId)
    if (call.name === 'ask_user_question') settleQuestions(state, callId, result)
    else settleDelegation(state, call)
  }),

  'tool/code-dispatch': nestedCall,
  'tool/ptc-dispatch': nestedCall,
}

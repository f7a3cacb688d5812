import { randomUUID } from 'node:crypto'
import { RouteError } from '../../../shared-format/route-error.ts'
import { agentWords } from '../../../shared-format/words/agent.ts'
import { draftBringBack, planBringBack } from '../bring-back/draft.ts'
import { sendBringBack } from '../bring-back/send.ts'
import type { Caller, Host } from '../host.ts'
import { locateBranch } from '../locate.ts'
import { bareId, firstWord, usageError } from './text.ts'

interface Draft {
  requestId: string
  targetId: string
  title: string
  text: string
  through: Record<string, number>
}

/** By source. A draft lasts until it is sent, dropped or replaced, or DSH stops. */
const drafts = new Map<string, Draft>()

async function findTarget(host: Host, caller: Caller, sourceId: string, command: string, typed: string | undefined): Promise<string> {
  const words = agentWords[caller.language]
  if (typed === undefined) {
    const { branch } = await locateBranch(host, sourceId, caller)
    const from = branch.parent ?? branch.clonedFrom
    if (!from) throw new RouteError(409, 'no-target', words.noTarget(command))
    return from.id
  }
  const { library, forest } = host.grove
  const [id, ...others] = [...library.sessions.keys()].filter(other => bareId(other).startsWith(bareId(typed)) && forest.treeIdOf(other) !== undefined)
  if (id === undefined || others.length > 0) throw new RouteError(404, 'session-not-found', words.notOneTarget(typed, id === undefined ? 0 : others.length + 1))
  return id
}

async function draft(host: Host, caller: Caller, sourceId: string, command: string, line: string): Promise<string> {
  const words = agentWords[caller.language]
  const parts = /^(?:to\s+(\S+)\s*)?(?:(?<!\S)about\s+(.{1,4000}))?$/is.exec(line)
  if (!parts) throw usageError(command, words.bringBackHint, caller)
  const targetId = await findTarget(host, caller, sourceId, command, parts[1])
  // If this one fails, an older draft must not be sent in its place.
  drafts.delete(sourceId)
  const { target: { title }, sources } = await planBringBack(host, { sourceId, targetId }, caller)
  const { text, through } = await draftBringBack(host, { sourceId, targetId, focus: parts[2] }, caller)
  drafts.set(sourceId, { requestId: randomUUID(), targetId, title, text, through })
  return [words.draft(title, sources.map(({ provider, model }) => `${model} (${provider})`).join()), text, words.next(command)].join('\n\n')
}

/** It only drafts, unless its first word says to deliver the draft that was shown. */
export async function bringBackCommand(host: Host, caller: Caller, sourceId: string, command: string, line: string): Promise<string> {
  const words = agentWords[caller.language]
  const [verb, edited] = firstWord(line)
  if (!['send', 'add', 'cancel'].includes(verb)) return draft(host, caller, sourceId, command, line)
  // This is a try at changing the target, and no text to deliver.
  if (/^to\s+\S+$/i.test(edited)) throw usageError(command, words.bringBackHint, caller)
  const waiting = drafts.get(sourceId)
  if (!waiting) throw new RouteError(409, 'no-draft', words.noDraft(command))
  if (verb !== 'cancel') {
    // A failed send keeps the edited text.
    waiting.text = edited || waiting.text
    const { requestId, targetId, text, through } = waiting
    await sendBringBack(host, { requestId, sourceId, targetId, text, through, reply: verb === 'send' }, caller)
  }
  drafts.delete(sourceId)
  return verb === 'cancel' ? words.dropped : words[verb === 'send' ? 'sent' : 'added'](waiting.title)
}

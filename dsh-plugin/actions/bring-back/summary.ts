import type { Output } from '../../../shared-format/contract/index.ts'
import { answerOf } from '../../../shared-format/levels.ts'
import type { Branch, Tree, Turn } from '../../../shared-format/model.ts'
import { ownNote } from '../../../shared-format/render/annotations.ts'
import { dateAndTime, joined, paragraphs, timestamp, titleOf } from '../../../shared-format/render/phrases.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { safeLine } from '../../../shared-format/safe-text/line.ts'
import { safeMarkdown } from '../../../shared-format/safe-text/markdown.ts'
import { awaited } from '../../../shared-format/stats.ts'
import { bringBackWords } from '../../../shared-format/words/bring-back.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import { causeOf } from '../../problems.ts'
import type { Caller, Host } from '../host.ts'
import { awaitHistory, findBranch, freshSession, locateBranch } from '../locate.ts'
import { saveInVault } from '../vault.ts'
import { asData, complete, recipientOf } from './model-call.ts'

/** A subagent's result is in its parent's turn. It is read only if the user has remarked on it. */
const branchesOf = (tree: Tree): Branch[] =>
  tree.branches.filter(branch => branch.kind !== 'subagent' || ownNote(branch) || branch.mark || Object.keys(branch.turnNotes).length > 0)

function turnRecord({ grove }: Host, branch: Branch, turn: Turn): object {
  const items = grove.cache.items(turn)
  const said = (kind: 'prompt' | 'bring-back'): string | undefined => items.flatMap(item => (item.kind === kind ? [item.text] : [])).join('\n\n') || undefined
  return {
    turn: turn.turn, user: said('prompt'), broughtBack: said('bring-back'), answer: answerOf(items),
    status: turn.status === 'completed' ? undefined : turn.status, error: turn.error, waitingFor: awaited(turn)?.text, note: branch.turnNotes[turn.turn],
  }
}

function branchRecord(host: Host, branch: Branch): object {
  const { id, title, parent, state, mark, archived, files, returns, turns } = branch
  const named = (other: string): string | undefined => findBranch(host, other)?.branch.title
  return {
    title, state, mark,
    forkedFrom: parent && { branch: named(parent.id), afterTurn: parent.turn },
    archived: archived || undefined,
    note: ownNote(branch) || undefined,
    filesChanged: files.map(({ path }) => path),
    broughtBackTo: returns.filter(({ source }) => source === id).map(({ target, through }) => ({ branch: named(target), throughTurn: through })),
    turns: turns.map(turn => turnRecord(host, branch, turn)),
  }
}

export async function planSummary(host: Host, sessionId: string, caller: Caller): Promise<Output<'summary/plan'>> {
  const { tree } = await locateBranch(host, sessionId, caller)
  return { ...(await recipientOf(host, caller, sessionId)), branches: branchesOf(tree).length }
}

/** Where the session's tree stands, in the words of the session's model. */
export async function summarise(host: Host, sessionId: string, caller: Caller): Promise<Output<'summary'>> {
  const { language } = caller
  const words = bringBackWords[language]
  await awaitHistory(host, caller)
  await freshSession(host, sessionId, caller)
  const { tree } = await locateBranch(host, sessionId, caller)
  const branches = branchesOf(tree)
  const { model } = await recipientOf(host, caller, sessionId)
  const prompt = host.grove.configuration().templates('tree-summary', { data: asData(branches.map(branch => branchRecord(host, branch))), language })
  const text = safeMarkdown(await complete(host, caller, sessionId, prompt))

  const now = Date.now()
  const details = safeLine(joined(titleOf(fileWords[language], tree), dateAndTime(now), words.writtenBy(model)))
  const file = { title: `${words.standing} ${timestamp(now).slice(0, 10)}`, extension: '.md', text: `${paragraphs(`# ${words.standing}`, details, text)}\n` }
  try {
    return { text, path: saveInVault(host, caller, tree, branches.map(({ id }) => id), file) }
  } catch (error) {
    // The answer is paid for, so it is shown even where it cannot be kept.
    return { text, unsaved: error instanceof RouteError ? error.message : causeOf(error) }
  }
}

import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import { isSubagent } from '../../forest/lineage.ts'
import type { Caller, Host } from '../host.ts'
import { findBranch, freshSession } from '../locate.ts'
import { once } from '../once.ts'
import { accepted } from '../outcome.ts'
import { ownerOf } from '../owner.ts'
import { guardPrompt } from '../prompt-guard.ts'

export function ask(host: Host, caller: Caller, input: Parsed<'ask'>): Promise<Output<'ask'>> {
  const { requestId, sessionId, prompt } = input
  const words = branchingWords[caller.language]
  return once(host, caller, 'ask', input, async record => {
    if (isSubagent(await freshSession(host, sessionId, caller))) throw new RouteError(409, 'subagent', words.isSubagent)
    // DSH 0.2 would accept the prompt, and never run it.
    if (findBranch(host, sessionId)?.branch.archived) throw new RouteError(409, 'archived', words.isArchived)
    await guardPrompt(host, caller, sessionId)
    const dsh = await ownerOf(host, caller, sessionId)
    record(true)
    accepted(await dsh.prompt(sessionId, prompt, requestId), caller)
    await dsh.flush(sessionId)
    return { sessionId }
  }, async () => ((await (await ownerOf(host, caller, sessionId)).wasPrompted(sessionId, requestId)) ? { sessionId } : undefined))
}

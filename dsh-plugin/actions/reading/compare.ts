import type { ComparedBranch } from '../../../shared-format/contract/reading.ts'
import { groupBy } from '../../../shared-format/group.ts'
import { answerOf } from '../../../shared-format/levels.ts'
import type { Branch } from '../../../shared-format/model.ts'
import { type Comparison, renderComparison } from '../../../shared-format/render/comparison.ts'
import { fileId, wikiLink } from '../../../shared-format/render/context.ts'
import { timestamp } from '../../../shared-format/render/phrases.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { cacheHitRate } from '../../../shared-format/stats.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import { readingWords } from '../../../shared-format/words/reading.ts'
import type { Caller, Host } from '../host.ts'
import { locateBranch } from '../locate.ts'
import { saveInVault } from '../vault.ts'

const QUESTIONS = 4

function sideOf({ grove }: Host, { id, title, turns, stats, model, files }: Branch): ComparedBranch {
  // What a running turn has said so far is no conclusion.
  const concluded = turns.findLast(({ answer, status }) => answer && status !== 'running')
  return {
    sessionId: id, title, stats, model,
    turns: turns.length,
    cacheHitRate: cacheHitRate(stats.usage),
    files: files.map(({ path }) => path),
    questions: turns.flatMap(({ prompts }) => prompts).slice(0, QUESTIONS),
    conclusion: concluded ? answerOf(grove.cache.items(concluded)) : '',
  }
}

export async function compare(host: Host, sessionIds: readonly string[], caller: Caller): Promise<Comparison> {
  if (new Set(sessionIds).size < sessionIds.length) throw new RouteError(400, 'bad-request', readingWords[caller.language].sameBranch)
  const branches = await Promise.all(sessionIds.map(async id => sideOf(host, (await locateBranch(host, id, caller)).branch)))
  const changers = groupBy(branches.flatMap(({ files }) => files), path => path)
  return { branches, sharedFiles: [...changers].flatMap(([path, { length }]) => (length > 1 ? [path] : [])) }
}

export async function saveComparison(host: Host, sessionIds: readonly string[], caller: Caller): Promise<{ path: string }> {
  const comparison = await compare(host, sessionIds, caller)
  const { tree } = await locateBranch(host, sessionIds[0] ?? '', caller)
  const { language } = host.grove.configuration()
  const now = Date.now()
  const text = renderComparison(comparison, language, now, id => {
    const note = host.sync.vault()?.currentRecords().get(fileId.note(id))
    return wikiLink(note?.status === 'deleted' ? undefined : note?.path, fileWords[language].openNote)
  })
  const title = `${readingWords[language].comparison} ${timestamp(now).slice(0, 10)}`
  return { path: saveInVault(host, caller, tree, sessionIds, { title, extension: '.md', text }) }
}

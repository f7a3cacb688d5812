import { setImmediate as breathe } from 'node:timers/promises'
import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import type { SearchHit } from '../../../shared-format/contract/reading.ts'
import type { Tree } from '../../../shared-format/model.ts'
import { ownNote } from '../../../shared-format/render/annotations.ts'
import { printable } from '../../../shared-format/safe-text/characters.ts'
import { redact } from '../../../shared-format/safe-text/redact.ts'
import { graphemeStart } from '../../../shared-format/safe-text/width.ts'
import { isCorrupt } from '../../store/database.ts'
import { discardSearchIndex } from '../../store/search.ts'
import type { Caller, Host } from '../host.ts'
import { type Indexer, openIndexer, SLICE_MS } from './indexing.ts'
import { allTrees, newestFirst } from './relatives.ts'

const BEFORE_CHARS = 40
const AFTER_CHARS = 120

type Search = (input: Parsed<'search'>, caller: Caller) => Promise<Output<'search'>>

const literally = (term: string): RegExp => new RegExp(term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu')
const holdsAll = (text: string, patterns: readonly RegExp[]): boolean => patterns.every(pattern => pattern.test(text))

function snippetOf(text: string, patterns: readonly RegExp[]): string {
  const match = patterns.map(pattern => pattern.exec(text)).find(Boolean)
  const start = graphemeStart(text, Math.max(0, (match?.index ?? 0) - BEFORE_CHARS))
  const end = graphemeStart(text, Math.min(text.length, (match ? match.index + match[0].length : 0) + AFTER_CHARS))
  return `${start > 0 ? '…' : ''}${printable(text.slice(start, end)).replace(/\s+/g, ' ').trim()}${end < text.length ? '…' : ''}`
}

/** Titles and notes are short and in memory, so they need no index. */
function* labelHits(trees: readonly Tree[], patterns: readonly RegExp[]): Generator<SearchHit> {
  for (const tree of trees) {
    for (const branch of tree.branches) {
      const labels: [SearchHit['field'], string, number?][] = [['title', branch.title], ['note', `${ownNote(branch)}\n${branch.mark?.reason ?? ''}`]]
      for (const [turn, note] of Object.entries(branch.turnNotes)) labels.push(['note', note, Number(turn)])
      for (const [field, text, turn] of labels) {
        if (!holdsAll(text, patterns) || !holdsAll(redact(text), patterns)) continue
        yield { treeId: tree.id, sessionId: branch.id, turn, field, title: branch.title, snippet: snippetOf(redact(text), patterns) }
      }
    }
  }
}

function turnHit(indexer: Indexer, key: string, patterns: readonly RegExp[], workspace: string | undefined): SearchHit | undefined {
  const place = indexer.placeOf(key)
  const text = place && (workspace ?? place.tree.workspace) === place.tree.workspace && indexer.index.text(key)
  if (!text || !patterns.every(pattern => pattern.test(text.prompt) || pattern.test(text.answer))) return undefined
  const matches = (part: string): number => patterns.filter(pattern => pattern.test(part)).length
  const field = matches(text.prompt) >= matches(text.answer) ? 'prompt' : 'answer'
  const { tree, branch, turn } = place
  return { treeId: tree.id, sessionId: branch.id, turn: turn.turn, field, title: branch.title, snippet: snippetOf(text[field], patterns) }
}

/** Finds every word of the query, in any case and inside longer words. Nothing is indexed before the first search. */
export function createSearch(host: Host): Search {
  let indexer: Indexer | undefined

  const search: Search = async ({ query, workspace, limit }, { signal }) => {
    const terms = query.split(/\s+/).filter(Boolean)
    if (terms.length === 0) return { hits: [], more: false }
    const patterns = terms.map(literally)
    const current = (indexer ??= openIndexer(host))
    await current.catchUp()

    const hits: SearchHit[] = []
    const trees = newestFirst(allTrees(host.grove.forest).filter(tree => (workspace ?? tree.workspace) === tree.workspace))
    for (const hit of labelHits(trees, patterns)) if (hits.push(hit) > limit) break
    let pauseAt = performance.now() + SLICE_MS
    for (const key of hits.length > limit ? [] : current.index.candidates(terms)) {
      const hit = turnHit(current, key, patterns, workspace)
      if ((hit && hits.push(hit) > limit) || signal.aborted) break
      if (performance.now() > pauseAt) pauseAt = await breathe().then(() => performance.now() + SLICE_MS)
    }
    return { hits: hits.slice(0, limit), more: hits.length > limit }
  }

  return (input, caller) => search(input, caller).catch((error: unknown) => {
    // A slice that failed was rolled back, and what the indexer remembers of it is wrong.
    indexer?.close()
    indexer = undefined
    if (!isCorrupt(error)) throw error
    discardSearchIndex(host.grove.home.grove)
    return search(input, caller)
  })
}

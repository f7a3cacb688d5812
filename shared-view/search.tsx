import { Search as SearchIcon } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import type { SearchHit } from '../shared-format/contract/reading.ts'
import type { Language } from '../shared-format/model.ts'
import { joined, titleOf } from '../shared-format/render/phrases.ts'
import { excerpt } from '../shared-format/safe-text/line.ts'
import { fileWords } from '../shared-format/words/files.ts'
import { viewWords } from '../shared-format/words/view.ts'
import { moveFocus } from './controls/move-focus.ts'
import { Notice } from './controls/notice.tsx'
import { messageOf, useQuery } from './data/query.ts'
import type { ViewHost } from './host.ts'
import { nextMatch } from './next-match.ts'

export interface Search {
  text: string
  query: string
  hits?: SearchHit[]
  more: boolean
  error?: unknown
  active?: SearchHit
  type: (text: string) => void
  go: (hit: SearchHit | undefined) => void
  /** To the next match or the one before, as soon as the matches for what is typed are known. */
  step: (back: boolean) => void
}

const TYPING_MS = 200

export function useSearch(host: ViewHost, onGo: (hit: SearchHit) => void): Search {
  const [text, type] = useState('')
  const [query, setQuery] = useState('')
  const [active, setActive] = useState<SearchHit>()
  const [awaited, setAwaited] = useState<{ text: string; back: boolean }>()
  const { value, error } = useQuery(host.call, 'search', query ? { query, limit: 100 } : undefined)

  useEffect(() => {
    const timer = window.setTimeout(() => setQuery(text.trim()), text ? TYPING_MS : 0)
    return () => window.clearTimeout(timer)
  }, [text])

  function go(hit: SearchHit | undefined): void {
    setActive(hit)
    if (hit) onGo(hit)
  }

  function step(back: boolean): void {
    setQuery(text.trim())
    setAwaited({ text, back })
  }

  useEffect(() => {
    if (!awaited || (awaited.text === text && !value)) return
    setAwaited(undefined)
    if (awaited.text !== text || !value) return
    go(nextMatch(value.hits, active, awaited.back))
  }, [awaited, text, value])

  return { text, query, hits: value?.hits, more: value?.more ?? false, error, active, type, go, step }
}

/** Enter goes to the next match, and Shift-Enter to the one before. */
export function SearchBox({ language, search }: { language: Language; search: Search }): ReactNode {
  const label = viewWords[language].search

  function keyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Enter') search.step(event.shiftKey)
    if (event.key === 'Escape') search.type('')
  }

  return (
    <div className="grove-search">
      <SearchIcon size={14} />
      <input
        type="search" className="grove-input" aria-label={label} placeholder={label} maxLength={500} value={search.text}
        onChange={event => search.type(event.target.value)} onKeyDown={keyDown}
      />
    </div>
  )
}

/** Block markers, and halves of pairs, that a snippet has in the middle of its one line. */
const LEFT_OVER = /(?<=^|\s)(?:#{1,6}|`{3}\w*|[|:-]{3,}|\|)(?=[\s…]|$)|(?<![\w*])\*\*(?=\S)|(?<=\S)\*\*(?![\w*])/g

/** An answer's snippet without its Markdown, unless that is where the match is. */
function readable({ field, snippet }: SearchHit, query: string): string {
  if (field !== 'answer') return snippet
  const plain = excerpt(snippet.replace(LEFT_OVER, ''), Infinity)
  const has = (text: string, term: string): boolean => text.toLowerCase().includes(term)
  return query.toLowerCase().split(/\s+/).every(term => has(plain, term) || !has(snippet, term)) ? plain : snippet
}

function marked(text: string, query: string): ReactNode {
  const terms = query.split(/\s+/).map(term => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return text.split(new RegExp(`(${terms.join('|')})`, 'i')).map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part))
}

export function SearchHits({ language, search }: { language: Language; search: Search }): ReactNode {
  const [words, files] = [viewWords[language], fileWords[language]]
  const { hits, error } = search
  return (
    <section className="grove-hits" aria-label={words.search} onKeyDown={event => moveFocus(event, '.grove-row')}>
      {error
        ? <Notice kind="error">{messageOf(error, language)}</Notice>
        : <p className="grove-hint" role="status">{!hits ? words.loading : hits.length > 0 ? words.matches(hits.length, search.more) : words.noMatches}</p>}
      {hits?.map((hit, index) => (
        <button key={index} type="button" className="grove-row" aria-current={hit === search.active} onClick={() => search.go(hit)}>
          <span className="grove-hint grove-clip">{joined(titleOf(files, hit), hit.turn ? files.turn(hit.turn) : '', words.fields[hit.field])}</span>
          <span className="grove-snippet">{marked(readable(hit, search.query), search.query)}</span>
        </button>
      ))}
    </section>
  )
}

import type { ReactNode } from 'react'
import type { Language, Stats } from '../../shared-format/model.ts'
import { cachePercent, duration, tokenCount } from '../../shared-format/render/phrases.ts'
import { viewWords } from '../../shared-format/words/view.ts'

export type Fact = readonly [label: string, value: ReactNode]

export function statFacts(stats: Stats, model: string | undefined, language: Language): Fact[] {
  const { facts } = viewWords[language]
  return [
    [facts.steps, stats.steps], [facts.toolCalls, stats.toolCalls], [facts.tokens, tokenCount(stats)],
    [facts.cache, `${cachePercent(stats)}%`], [facts.duration, duration(stats.durationMs)], [facts.model, model],
  ]
}

/** Leaves out those with no value. */
export const Facts = ({ facts }: { facts: Fact[] }): ReactNode => (
  <dl className="grove-facts">
    {facts.map(([label, value]) => value !== undefined && value !== '' && <div key={label}><dt>{label}</dt><dd>{value}</dd></div>)}
  </dl>
)

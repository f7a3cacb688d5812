import { ListFilter } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ResearchTree } from '../../shared-format/contract/research.ts'
import type { Language } from '../../shared-format/model.ts'
import { KINDS, STATUSES } from '../../shared-format/research/model.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'
import { Button, Select } from '../controls/button.tsx'
import { Check, Field } from '../controls/field.tsx'
import { Popover } from '../controls/popover.tsx'
import { countFilters, CURRENT, type Filters, UNFILTERED } from './filters.ts'

interface ChecksProps<Value extends string> {
  label: string
  all: readonly Value[]
  names: Record<Value, string>
  chosen: Value[]
  onChange: (chosen: Value[]) => void
}

function Checks<Value extends string>({ label, all, names, chosen, onChange }: ChecksProps<Value>): ReactNode {
  return (
    <div role="group" aria-label={label}>
      <span className="grove-label">{label}</span>
      <div className="grove-research-checks">
        {all.map(value => (
          <Check key={value} checked={chosen.includes(value)} onChange={on => onChange(all.filter(other => (other === value ? on : chosen.includes(other))))}>
            {names[value]}
          </Check>
        ))}
      </div>
    </div>
  )
}

interface FilterPanelProps {
  language: Language
  filters: Filters
  sessions: ResearchTree['sessions']
  hasCurrent: boolean
  onChange: (changes: Partial<Filters>) => void
}

export function FilterPanel({ language, filters, sessions, hasCurrent, onChange }: FilterPanelProps): ReactNode {
  const [words, names] = [researchViewWords[language], researchWords[language]]
  const count = countFilters(filters)
  const options: (readonly [string, string])[] = [
    ['', words.allConversations], ...(hasCurrent ? [[CURRENT, words.thisConversation] as const] : []), ...sessions.map(({ id, title }) => [id, title] as const),
  ]
  return (
    <Popover label={count > 0 ? `${words.filters} · ${count}` : words.filters} icon={ListFilter}>
      {() => (
        <div className="grove-research-filters">
          <Checks label={words.kind} all={KINDS} names={names.kinds} chosen={filters.kinds} onChange={kinds => onChange({ kinds })} />
          <Checks label={words.status} all={STATUSES} names={names.statuses} chosen={filters.statuses} onChange={statuses => onChange({ statuses })} />
          <Field label={words.conversation}>
            <Select label={words.conversation} value={filters.session} options={options} onChange={session => onChange({ session })} />
          </Field>
          <Check checked={filters.discarded} onChange={discarded => onChange({ discarded })}>{words.showDiscarded}</Check>
          <Button disabled={count === 0 && !filters.discarded} onClick={() => onChange(UNFILTERED)}>{words.clearFilters}</Button>
        </div>
      )}
    </Popover>
  )
}

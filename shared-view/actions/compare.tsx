import { type ReactNode, useState } from 'react'
import type { ComparedBranch } from '../../shared-format/contract/reading.ts'
import type { Language } from '../../shared-format/model.ts'
import { titleOf } from '../../shared-format/render/phrases.ts'
import { excerpt } from '../../shared-format/safe-text/line.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { Check } from '../controls/field.tsx'
import { Notice } from '../controls/notice.tsx'
import { useQuery } from '../data/query.ts'
import { useTask } from '../data/task.ts'
import { type Fact, statFacts } from '../details/facts.tsx'
import { type ActionProps, Frame } from './frame.tsx'

const MOST = 4

function factsOf(branch: ComparedBranch, language: Language): Fact[] {
  const words = actionWords[language]
  const list = (lines: string[]): ReactNode => lines.length > 0 && <ul className="grove-list">{lines.map((line, index) => <li key={index}>{line}</li>)}</ul>
  return [
    [words.questions, list(branch.questions)],
    [words.conclusion, <p className="grove-text">{excerpt(branch.conclusion, 1200)}</p>],
    [words.ownTurns, branch.turns],
    ...statFacts(branch.stats, branch.model, language),
    [fileWords[language].filesChanged, list(branch.files)],
  ]
}

function Table({ branches, language }: { branches: ComparedBranch[]; language: Language }): ReactNode {
  const columns = branches.map(branch => factsOf(branch, language))
  return (
    <div className="grove-table" tabIndex={0}>
      <table style={{ minWidth: 90 + 150 * branches.length }}>
        <thead><tr><td />{branches.map(branch => <th key={branch.sessionId} scope="col">{titleOf(fileWords[language], branch)}</th>)}</tr></thead>
        <tbody>
          {columns[0]?.map(([label], row) => (
            <tr key={label}><th scope="row">{label}</th>{columns.map((facts, column) => <td key={column}>{facts[row]?.[1] === 0 ? 0 : facts[row]?.[1] || '–'}</td>)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

export function CompareDialog(props: ActionProps<'compare'>): ReactNode {
  const { host, action, onClose } = props
  const words = actionWords[host.language]
  const given = [...new Set(action.sessionIds)]
  const [first] = given
  const chooses = given.length < 2 || given.length > MOST
  const family = useQuery(host.call, 'tree', chooses && first ? { sessionId: first } : undefined)
  const offered = family.value?.tree.branches.filter(({ id, archived }) => !archived || given.includes(id))
  const parent = offered?.find(({ id }) => id === first)?.parent?.id ?? offered?.find(({ id, kind }) => id !== first && kind !== 'subagent')?.id
  const [chosen, setChosen] = useState<string[]>()
  const sessionIds = chosen ?? (given.length === 1 && parent ? [...given, parent] : given.slice(0, MOST))
  const { value, error } = useQuery(host.call, 'compare', sessionIds.length > 1 ? { sessionIds } : undefined)
  const task = useTask()

  const run = (): void => task.run(async () => {
    const { path } = await host.call('compare/save', { sessionIds })
    host.notify(words.saved(path))
    onClose()
    // DSH's own page would have to switch to another program to show it.
    if (!host.compose) host.openFile?.(path)
  })

  return (
    <Frame {...props} wide busy={task.busy} error={task.error ?? error ?? family.error} submit={{ label: words.saveNote, ready: value !== undefined, run }}>
      {offered?.length === 1 && <Notice>{words.tooFewBranches}</Notice>}
      {offered && offered.length > 1 && (
        <div role="group" aria-label={words.chooseBranches}>
          <span className="grove-label">{words.chooseBranches}</span>
          <div className="grove-choices">
            {offered.map(({ id, title }) => (
              <Check
                key={id} checked={sessionIds.includes(id)} disabled={sessionIds.length === MOST && !sessionIds.includes(id)}
                onChange={checked => setChosen(checked ? [...sessionIds, id] : sessionIds.filter(other => other !== id))}
              >{titleOf(fileWords[host.language], { title })}</Check>
            ))}
          </div>
        </div>
      )}
      {value && <Table branches={value.branches} language={host.language} />}
      {value && value.sharedFiles.length > 0 && <Notice kind="warning">{words.sharedFiles(value.sharedFiles.join(', '))}</Notice>}
    </Frame>
  )
}

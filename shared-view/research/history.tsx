import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { dateAndTime, joined } from '../../shared-format/render/phrases.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'
import { IconButton } from '../controls/button.tsx'
import { useQuery } from '../data/query.ts'
import type { ViewHost } from '../host.ts'

interface HistoryProps {
  host: ViewHost
  workspace: string
  /** Only the changes to this node. */
  id?: string
  automatic: boolean
  /** A new one loads it again. */
  revision: unknown
  onUndo: (seq: number) => void
}

export function History({ host, workspace, id, automatic, revision, onUndo }: HistoryProps): ReactNode {
  const [words, names] = [researchViewWords[host.language], researchWords[host.language]]
  const entries = useQuery(host.call, 'research/history', { workspace, id, automatic, limit: id ? 20 : 200 }, revision).value?.entries
  if (entries?.length === 0) return <p className="grove-hint">{words.noHistory}</p>
  return (
    <ul className="grove-research-history" aria-label={words.history}>
      {entries?.map(({ seq, at, by, actor, action, title, changes, undone }) => (
        <li key={seq} data-undone={undone}>
          <div className="grove-spacer">
            <p className="grove-clip" title={title}>
              <span className="grove-badge" data-kind={by === 'user' ? 'accent' : undefined}>{names.actions[action]}</span> {!id && action !== 'import' && title}
            </p>
            <p className="grove-hint">{joined(names.authors[by], actor, dateAndTime(at), changes > 1 && words.changes(changes), undone && words.undone)}</p>
          </div>
          {!undone && <IconButton icon={Undo2} label={words.undo} onClick={() => onUndo(seq)} />}
        </li>
      ))}
    </ul>
  )
}

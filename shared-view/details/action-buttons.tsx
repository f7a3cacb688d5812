import {
  Archive, ArchiveRestore, ArrowUpRight, Columns2, Copy, CornerUpLeft, FileText, Flag, GitBranch, type LucideIcon, MessageSquarePlus,
  Pencil, RefreshCw, StickyNote, Telescope, Trash2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { BranchCard } from '../../shared-format/contract/reading.ts'
import type { Turn } from '../../shared-format/model.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Button } from '../controls/button.tsx'
import { Disclosure } from '../controls/disclosure.tsx'
import { useQuery } from '../data/query.ts'
import type { Action, ViewHost } from '../host.ts'

type Offer = [icon: LucideIcon, action: Action] | false

interface ActionButtonsProps {
  host: ViewHost
  branch: BranchCard
  turn?: Turn
  onAction: (action: Action) => void
}

export function ActionButtons({ host, branch, turn, onAction }: ActionButtonsProps): ReactNode {
  const [words, { names, redo }] = [viewWords[host.language], actionWords[host.language]]
  const sessionId = branch.id
  const place = { sessionId, turn: turn?.turn }
  const files = useQuery(host.call, 'vault/files', host.openFile && place).value
  const grows = branch.kind !== 'subagent' && turn?.status !== 'running'
  const main: Offer[] = [
    grows && [GitBranch, { kind: 'fork', ...place }],
    grows && [MessageSquarePlus, { kind: 'ask', ...place }],
    [StickyNote, { kind: 'note', ...place }],
    [CornerUpLeft, { kind: 'bring-back', sourceIds: [sessionId] }],
    [Columns2, { kind: 'compare', sessionIds: [sessionId] }],
    [Flag, { kind: 'mark', sessionId }],
  ]
  const more: Offer[] = [
    [Telescope, { kind: 'summary', sessionId }],
    grows && [Copy, { kind: 'clone', sessionId }],
    [RefreshCw, { kind: 'regenerate', sessionId }],
    branch.archived ? [ArchiveRestore, { kind: 'unarchive', sessionId }] : [Archive, { kind: 'archive', sessionId }],
    branch.madeByGrove && branch.parent !== undefined && [Trash2, { kind: 'delete', sessionId }],
  ]
  const buttons = (offers: Offer[]): ReactNode =>
    offers.map(offer => offer && <Button key={offer[1].kind} icon={offer[0]} onClick={() => onAction(offer[1])}>{names[offer[1].kind]}</Button>)
  const note = files?.note

  return (
    <div className="grove-actions">
      <div className="grove-cluster">
        <Button look="primary" icon={ArrowUpRight} onClick={() => host.openSession(sessionId, turn?.turn)}>{host.compose ? words.openChat : words.open}</Button>
        {note && <Button icon={FileText} onClick={() => host.openFile?.(note, files.anchor)}>{fileWords[host.language].openNote}</Button>}
        {buttons(main)}
        {host.compose && grows && turn && turn.prompts.length > 0
          && <Button icon={Pencil} onClick={() => onAction({ kind: 'fork', sessionId, turn: turn.turn - 1, redo: true })}>{redo}</Button>}
      </div>
      <Disclosure summary={<span className="grove-hint">{words.more}</span>}><div className="grove-cluster">{buttons(more)}</div></Disclosure>
    </div>
  )
}

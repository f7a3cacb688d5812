import { Columns2, CornerUpLeft, Network, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { BranchCard } from '../../shared-format/contract/reading.ts'
import type { Turn } from '../../shared-format/model.ts'
import { dateAndTime, joined, titleOf } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Button, IconButton } from '../controls/button.tsx'
import { Notice } from '../controls/notice.tsx'
import { useMarkRead } from '../data/read.ts'
import type { Action, ViewHost } from '../host.ts'
import { Badges } from '../map/card.tsx'
import { faceOf } from '../map/face.ts'
import { TurnItems } from '../outline/items.tsx'
import { ActionButtons } from './action-buttons.tsx'
import { type Fact, Facts, statFacts } from './facts.tsx'

interface PanelProps {
  host: ViewHost
  /** Every branch that the view knows, by id. */
  branches: ReadonlyMap<string, BranchCard>
  onAction: (action: Action) => void
  onClose: () => void
}

function Panel({ host, kicker, title, onClose, children }: Pick<PanelProps, 'host' | 'onClose'> & { kicker?: string; title: string; children: ReactNode }): ReactNode {
  const words = viewWords[host.language]
  return (
    <section className="grove-details" aria-label={words.details}>
      <div className="grove-details-head">
        <div className="grove-spacer">{kicker && <p className="grove-hint">{kicker}</p>}<h2>{title}</h2></div>
        <IconButton icon={X} label={words.close} onClick={onClose} />
      </div>
      {children}
    </section>
  )
}

export function Picked({ host, branches, picked, onAction, onClose }: PanelProps & { picked: string[] }): ReactNode {
  const [words, { names }] = [viewWords[host.language], actionWords[host.language]]
  return (
    <Panel host={host} title={words.picked(picked.length)} onClose={onClose}>
      <ul className="grove-list">{picked.map(id => <li key={id}>{titleOf(fileWords[host.language], branches.get(id) ?? { title: '' })}</li>)}</ul>
      <div className="grove-cluster">
        <Button look="primary" icon={Columns2} onClick={() => onAction({ kind: 'compare', sessionIds: picked })}>{names.compare}</Button>
        <Button icon={CornerUpLeft} onClick={() => onAction({ kind: 'bring-back', sourceIds: picked })}>{names['bring-back']}</Button>
      </div>
    </Panel>
  )
}

interface DetailsProps extends PanelProps {
  branch: BranchCard
  turn?: Turn
  current?: string
  onShowTree?: () => void
}

export function Details({ host, branches, branch, turn, current, onAction, onShowTree, onClose }: DetailsProps): ReactNode {
  const { language } = host
  const [words, files] = [viewWords[language], fileWords[language]]
  const { facts } = words
  useMarkRead(host.call, branch)

  const nameOf = (id: string): string => titleOf(files, branches.get(id) ?? { title: words.anotherTree })
  let depth = 0
  for (let above = branch.parent; above; above = branches.get(above.id)?.parent) depth++
  const origin = branch.parent ?? branch.clonedFrom
  const face = faceOf(turn ? { kind: 'turn', branch, turn } : { kind: 'branch', branch }, language, current, false)
  const notes = turn ? [face.note] : [branch.note, branch.mark?.reason]
  const changed = turn ? turn.files.map(path => ({ path, alsoIn: [] })) : branch.files
  const returns = turn ? [] : branch.returns
  const shown: Fact[] = turn ? [...statFacts(turn.stats, turn.model, language), [facts.started, dateAndTime(turn.startedAt)]] : [
    [facts.source, origin && nameOf(origin.id)],
    [facts.forkTurn, origin && (origin.turn > 0 ? files.turn(origin.turn) : words.start)],
    [facts.depth, depth],
    [facts.turns, branch.turnCount],
    ...statFacts(branch.stats, branch.model, language),
    [facts.updated, dateAndTime(branch.updatedAt)],
  ]

  return (
    <Panel host={host} kicker={turn ? joined(files.turn(turn.turn), titleOf(files, branch)) : words.kinds[branch.kind]} title={face.title} onClose={onClose}>
      {face.badges.length > 0 && <div className="grove-cluster"><Badges badges={face.badges} /></div>}
      {branch.sourceGone && <Notice>{files.sourceGone}</Notice>}
      {turn?.error ? <Notice kind="warning">{turn.error}</Notice> : <p className="grove-text grove-muted">{face.text}</p>}
      {notes.map((note, index) => note && <p key={index} className="grove-note grove-text">{note}</p>)}
      <ActionButtons host={host} branch={branch} turn={turn} onAction={onAction} />
      <Facts facts={shown} />
      {turn && <div className="grove-items"><TurnItems key={turn.key} host={host} sessionId={branch.id} turn={turn} level="compact" /></div>}
      {changed.length > 0 && (
        <div>
          <h3>{files.filesChanged}</h3>
          <ul className="grove-list">
            {changed.map(({ path, alsoIn }) => (
              <li key={path}><code>{path}</code>{alsoIn.length > 0 && <span className="grove-hint">⚠ {files.sameFile} {alsoIn.map(nameOf).join(', ')}</span>}</li>
            ))}
          </ul>
        </div>
      )}
      {returns.length > 0 && (
        <ul className="grove-list">
          {returns.map(({ source, target, at }, index) => (
            <li key={index}>
              {source === branch.id ? words.returnedTo(nameOf(target)) : words.returnedFrom(nameOf(source))}
              <span className="grove-hint">{dateAndTime(at)}</span>
            </li>
          ))}
        </ul>
      )}
      {onShowTree && <Button icon={Network} onClick={onShowTree}>{words.showTree}</Button>}
      <p className="grove-hint">{words.pickHint}</p>
    </Panel>
  )
}

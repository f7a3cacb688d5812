import type { ReactNode } from 'react'
import type { BranchCard } from '../../shared-format/contract/reading.ts'
import { joined, titleOf, turnLabel } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Button } from '../controls/button.tsx'
import { Dialog } from '../controls/dialog.tsx'
import { Notice } from '../controls/notice.tsx'
import { codeOf, messageOf, useQuery } from '../data/query.ts'
import { type Task, useTask } from '../data/task.ts'
import type { Action, ViewHost } from '../host.ts'
import { allowAgain } from './drafts.ts'

export interface ActionProps<Kind extends Action['kind'] = Action['kind']> {
  host: ViewHost
  action: Action & { kind: Kind }
  /** The host draws the modal and its close button; the title is still drawn here. */
  frameless?: boolean
  onClose: () => void
}

interface FrameProps extends ActionProps {
  submit?: { label: string; ready: boolean; danger?: boolean; run: () => void }
  busy?: boolean
  error?: unknown
  /** The user has typed something, which an error should say is safe. */
  edited?: boolean
  wide?: boolean
  children: ReactNode
}

/** What every action's dialog has: its title, its error and its buttons. */
export function Frame({ host: { language }, action, submit, busy, error, edited, children, ...dialog }: FrameProps): ReactNode {
  const words = actionWords[language]
  const footer = (
    <>
      <Button onClick={dialog.onClose}>{submit ? words.cancel : viewWords[language].close}</Button>
      {submit && <Button type="submit" look={submit.danger ? 'danger' : 'primary'} disabled={!submit.ready || busy}>{submit.label}</Button>}
    </>
  )
  // A plain repeat only asks the host what became of the first request, and it may never know.
  const again = codeOf(error) === 'outcome-unknown' && submit && (
    <Button disabled={!submit.ready} onClick={() => { allowAgain(error); submit.run() }}>{words.again}</Button>
  )
  const alert = error !== undefined && (
    <Notice kind="error" actions={again}>
      {codeOf(error) === 'full-access' ? words.fullAccess : messageOf(error, language)}
      {edited && <span className="grove-hint">{words.kept}</span>}
    </Notice>
  )
  return <Dialog {...dialog} language={language} title={words.names[action.kind]} alert={alert} footer={footer} onSubmit={submit?.run}>{children}</Dialog>
}

/** A dialog's own action, which goes on if the dialog is closed. A failure is then shown as a notice. */
export const useSending = (host: ViewHost): Task => useTask(error => host.notify(messageOf(error, host.language)))

/** The branch as the host reports it, whatever the card or note that the action came from says. */
export function useBranch(host: ViewHost, sessionId: string | undefined): { branch?: BranchCard; error?: unknown } {
  const { value, error } = useQuery(host.call, 'lineage', sessionId === undefined ? undefined : { sessionId })
  return { branch: value?.branch, error }
}

/** A turn that is still running cannot be forked at. */
export const lastEndedTurn = ({ lastTurn, state }: BranchCard): number => (state === 'running' || state === 'waiting' ? lastTurn - 1 : lastTurn)

export function Target({ host, branch, turn, children }: { host: ViewHost; branch?: BranchCard; turn?: number; children?: ReactNode }): ReactNode {
  const words = fileWords[host.language]
  const at = useQuery(host.call, 'turn', branch && turn ? { sessionId: branch.id, turn, level: 'compact' } : undefined).value?.turn
  return (
    <div className="grove-target">
      <b>{branch ? titleOf(words, branch) : '…'}</b>
      {turn ? <p className="grove-clip">{joined(words.turn(turn), at && turnLabel(words, at))}</p> : null}
      {children && <p className="grove-hint">{children}</p>}
    </div>
  )
}

import type { ReactNode } from 'react'
import type { Output } from '../../shared-format/contract/index.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { Check, TextField } from '../controls/field.tsx'
import { Notice } from '../controls/notice.tsx'
import type { ViewHost } from '../host.ts'
import { once, useDraft } from './drafts.ts'
import { type ActionProps, Frame, lastEndedTurn, Target, useBranch, useSending } from './frame.tsx'

/** Forks after `turn`. With `redo`, opens the fork with the next turn's prompt in the composer. */
export async function forkAt(host: ViewHost, input: { sessionId: string; turn: number; title?: string }, redo: boolean): Promise<Output<'fork'>> {
  const prompt = redo ? await host.call('prompt', { sessionId: input.sessionId, turn: input.turn + 1 }) : undefined
  const fork = await once('fork', input, request => host.call('fork', request))
  host.notify(`${actionWords[host.language].created(fork.title)} ${fork.notice}`)
  if (prompt) host.compose?.(fork.sessionId, prompt.text)
  return fork
}

export function ForkDialog(props: ActionProps<'fork'>): ReactNode {
  const { host, action: { sessionId, ...action }, onClose } = props
  const words = actionWords[host.language]
  const { branch, error } = useBranch(host, sessionId)
  const task = useSending(host)
  // A host with a composer is DSH itself. From any other, opening would switch programs.
  const { fields, change, discard, edited } = useDraft(JSON.stringify(props.action), { title: '', open: host.compose !== undefined, redo: action.redo ?? false })
  const turn = action.turn ?? (branch && lastEndedTurn(branch))
  const canRedo = host.compose !== undefined && branch !== undefined && turn !== undefined && turn < branch.lastTurn
  const redo = canRedo && fields.redo

  const run = (): void => task.run(async () => {
    const fork = await forkAt(host, { sessionId, turn: turn ?? 0, title: fields.title.trim() || undefined }, redo)
    discard()
    onClose()
    if (fields.open && !redo) host.openSession(fork.sessionId)
  })

  return (
    <Frame {...props} busy={task.busy} error={task.error ?? error} edited={edited} submit={{ label: words.names.fork, ready: branch !== undefined, run }}>
      <Target host={host} branch={branch} turn={turn}>{turn !== undefined && words.keeps(turn)}</Target>
      <TextField label={words.title} maxLength={200} value={fields.title} onChange={title => change({ title })} />
      <div className="grove-stack">
        <Check checked={fields.open || redo} disabled={redo} onChange={open => change({ open })}>{words.openAfter}</Check>
        {canRedo && <Check checked={redo} onChange={checked => change({ redo: checked })}>{words.composeNext(turn + 1)}</Check>}
      </div>
      <Notice>{words.notRewound}</Notice>
    </Frame>
  )
}

export function CloneDialog(props: ActionProps<'clone'>): ReactNode {
  const { host, action: { sessionId }, onClose } = props
  const words = actionWords[host.language]
  const { branch, error } = useBranch(host, sessionId)
  const task = useSending(host)
  const { fields, change, discard, edited } = useDraft(`clone ${sessionId}`, { title: '' })

  const run = (): void => task.run(async () => {
    const clone = await once('clone', { sessionId, title: fields.title.trim() || undefined }, request => host.call('clone', request))
    host.notify(words.created(clone.title))
    discard()
    onClose()
  })

  return (
    <Frame {...props} busy={task.busy} error={task.error ?? error} edited={edited} submit={{ label: words.names.clone, ready: branch !== undefined, run }}>
      <Target host={host} branch={branch}>{words.cloneAbout}</Target>
      <TextField label={words.title} maxLength={200} value={fields.title} onChange={title => change({ title })} />
    </Frame>
  )
}

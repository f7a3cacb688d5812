import type { ReactNode } from 'react'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Segments } from '../controls/button.tsx'
import { TextField } from '../controls/field.tsx'
import { useQuery } from '../data/query.ts'
import { useDraft } from './drafts.ts'
import { type ActionProps, Frame, Target, useBranch, useSending } from './frame.tsx'

export function NoteDialog(props: ActionProps<'note'>): ReactNode {
  const { host, action: { turn, ...action }, onClose } = props
  const words = actionWords[host.language]
  // An inherited turn's note is on the branch that the turn is drawn on.
  const owner = useQuery(host.call, 'turn', turn ? { sessionId: action.sessionId, turn, level: 'compact' } : undefined)
  const { branch, error } = useBranch(host, turn ? owner.value?.branch : action.sessionId)
  const task = useSending(host)
  const { fields, change, discard, edited } = useDraft(`note ${action.sessionId} ${turn}`, { text: (turn ? branch?.turnNotes[turn] : branch?.note) ?? '' })

  const run = (): void => task.run(async () => {
    // The note arrives redacted, so saving it unchanged would overwrite the original.
    if (edited) await host.call('note', { sessionId: branch?.id ?? action.sessionId, turn, text: fields.text })
    discard()
    onClose()
  })

  return (
    <Frame {...props} busy={task.busy} error={task.error ?? owner.error ?? error} edited={edited} submit={{ label: words.save, ready: branch !== undefined, run }}>
      <Target host={host} branch={branch} turn={turn} />
      <TextField label={words.names.note} hint={words.noteHint} rows={5} value={fields.text} onChange={text => change({ text })} />
    </Frame>
  )
}

export function MarkDialog(props: ActionProps<'mark'>): ReactNode {
  const { host, action: { sessionId }, onClose } = props
  const [words, { marks }] = [actionWords[host.language], viewWords[host.language]]
  const { branch, error } = useBranch(host, sessionId)
  const task = useSending(host)
  const { fields: { mark, reason }, change, discard, edited } = useDraft<{ mark: 'kept' | 'dead-end' | 'none'; reason: string }>(
    `mark ${sessionId}`,
    { mark: branch?.mark?.kind ?? 'kept', reason: branch?.mark?.reason ?? '' },
  )

  const run = (): void => task.run(async () => {
    await host.call('mark', mark === 'none' ? { sessionId, mark: null } : { sessionId, mark, reason })
    discard()
    onClose()
  })

  return (
    <Frame {...props} busy={task.busy} error={task.error ?? error} edited={edited} submit={{ label: words.save, ready: branch !== undefined, run }}>
      <Target host={host} branch={branch} />
      <Segments
        label={words.names.mark} value={mark} options={[['kept', marks.kept], ['dead-end', marks['dead-end']], ['none', words.noMark]]}
        onChange={chosen => change({ mark: chosen })}
      />
      <TextField label={words.reason} rows={3} disabled={mark === 'none'} value={reason} onChange={text => change({ reason: text })} />
    </Frame>
  )
}

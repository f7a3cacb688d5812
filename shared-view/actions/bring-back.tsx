import { Sparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Recipient } from '../../shared-format/contract/bring-back.ts'
import type { BranchCard } from '../../shared-format/contract/reading.ts'
import { titleOf } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { Button } from '../controls/button.tsx'
import { Check, TextField } from '../controls/field.tsx'
import { Notice, Progress } from '../controls/notice.tsx'
import { WorkspaceSelect } from '../controls/workspace-select.tsx'
import { useQuery } from '../data/query.ts'
import { type Task, useTask } from '../data/task.ts'
import { hasBranch, useForest } from '../data/trees.ts'
import { once, useDraft } from './drafts.ts'
import { type ActionProps, Frame, useBranch, useSending } from './frame.tsx'

interface Fields {
  targetId?: string
  focus: string
  text: string
  reply: boolean
  through?: Record<string, number>
}

export const recipientName = ({ provider, model }: Recipient): string => `${provider} (${model})`

export const Working = ({ label, stop, task }: { label: string; stop: string; task: Task }): ReactNode =>
  <div className="grove-working"><Progress label={label} /><Button onClick={task.cancel}>{stop}</Button></div>

export function BringBackDialog(props: ActionProps<'bring-back'>): ReactNode {
  const { host, action, onClose } = props
  const { call, language } = host
  const [words, files] = [actionWords[language], fileWords[language]]
  const [workspace, setWorkspace] = useState<string>()
  const [firstId] = action.sourceIds
  const first = useBranch(host, firstId)
  const forest = useForest(call, workspace === undefined ? { sessionId: firstId } : { workspace })
  const home = forest.value?.trees.find(tree => hasBranch(tree, firstId))
  const { fields, change, discard, edited } = useDraft<Fields>(`bring-back ${action.sourceIds.toSorted().join()}`, { focus: '', text: '', reply: true })
  const origin = home?.branches.find(({ id, parent }) => parent && action.sourceIds.includes(id)) ?? first.branch
  const targetId = fields.targetId ?? action.targetId ?? (origin?.parent ?? origin?.clonedFrom)?.id
  // Picking a branch together with its parent means bringing the one back to the other.
  const sourceIds = action.sourceIds.length > 1 ? action.sourceIds.filter(id => id !== targetId) : action.sourceIds
  const { value: plan, error: planError } = useQuery(call, 'bring-back/plan', targetId ? { sourceIds, targetId } : undefined)
  const [drafting, sending] = [useTask(), useSending(host)]

  const draft = (): void => drafting.run(async signal => {
    const written = await call('bring-back/draft', { sourceIds, targetId: targetId ?? '', focus: fields.focus.trim() || undefined }, signal)
    if (!signal.aborted) change({ ...written, targetId })
  })

  const run = (): void => sending.run(async () => {
    const { text, reply, through } = fields
    // The order in which the sources were picked must not make a repeat look like a new request.
    const input = { sourceIds: sourceIds.toSorted(), targetId: targetId ?? '', text, reply, through }
    await once('bring-back', input, request => call('bring-back/send', request))
    host.notify(words.broughtBack(titleOf(files, plan?.target ?? { title: '' })))
    discard()
    onClose()
  })

  const eligible = (branches: BranchCard[] = []): BranchCard[] =>
    branches.filter(({ id, kind, archived }) => id === targetId || (kind !== 'subagent' && !archived && !sourceIds.includes(id)))
  const groups = [
    [words.thisTree, eligible(home?.branches)],
    [words.otherTrees, eligible(forest.value?.trees.filter(tree => tree !== home).flatMap(tree => tree.branches))],
  ] as const
  const listed = groups.some(([, branches]) => hasBranch({ branches }, targetId))
  const submit = { label: words.send, ready: plan !== undefined && fields.text.trim() !== '' && !drafting.busy, run }

  return (
    <Frame {...props} busy={sending.busy} error={sending.error ?? drafting.error ?? planError ?? first.error ?? forest.error} edited={edited} submit={submit}>
      <div className="grove-route">
        <span className="grove-label">{words.from}</span>
        <ul className="grove-list">
          {plan?.sources.map(source => <li key={source.sessionId}>{titleOf(files, source)} <span className="grove-badge">{words.newTurns(source.newTurns)}</span></li>)
            ?? <li>{first.branch ? titleOf(files, first.branch) : '…'}</li>}
        </ul>
        <span className="grove-label">{words.to}</span>
        <div className="grove-line">
          <select className="grove-input" aria-label={words.to} disabled={drafting.busy} value={targetId ?? ''} onChange={event => change({ targetId: event.target.value })}>
            {!listed && <option value={targetId ?? ''}>{plan ? titleOf(files, plan.target) : words.chooseTarget}</option>}
            {groups.map(([label, branches]) => branches.length > 0 && (
              <optgroup key={label} label={label}>{branches.map(branch => <option key={branch.id} value={branch.id}>{titleOf(files, branch)}</option>)}</optgroup>
            ))}
          </select>
          <WorkspaceSelect host={host} value={workspace ?? forest.value?.workspace} onChange={setWorkspace} />
        </div>
      </div>
      <TextField label={words.focus} placeholder={words.focusExample} maxLength={4000} value={fields.focus} onChange={focus => change({ focus })} />
      {drafting.busy && <Working label={words.drafting} stop={words.stop} task={drafting} />}
      {!drafting.busy && plan && (
        <Notice actions={<Button icon={Sparkles} disabled={sending.busy} onClick={draft}>{fields.text ? words.redraft : words.draft}</Button>}>
          {words.draftNotice([...new Set(plan.sources.map(recipientName))].join(', '))}
        </Notice>
      )}
      <TextField
        label={words.handOver} placeholder={words.handOverExample} rows={fields.text ? 9 : 4} disabled={drafting.busy} value={fields.text}
        onChange={text => change({ text })}
      />
      <Check hint={words.replyHint} checked={fields.reply} onChange={reply => change({ reply })}>{words.reply}</Check>
    </Frame>
  )
}

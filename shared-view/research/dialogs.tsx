import { type ReactNode, useState } from 'react'
import type { CommandInput } from '../../shared-format/contract/research.ts'
import { pathTo } from '../../shared-format/research/graph.ts'
import { CLOSE_REASONS, type CloseReason, EDGE_KINDS, isLive, KINDS, LIMITS, type ResearchNode, STATUSES } from '../../shared-format/research/model.ts'
import { search } from '../../shared-format/research/search.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'
import { Button, Select } from '../controls/button.tsx'
import { Dialog } from '../controls/dialog.tsx'
import { Check, Field, TextField } from '../controls/field.tsx'
import { Notice } from '../controls/notice.tsx'
import { codeOf, messageOf } from '../data/query.ts'
import { useTask } from '../data/task.ts'
import type { ViewHost } from '../host.ts'

/** `node` is as it was when the dialog opened. For `add` it is the parent, if any. */
export interface Editing {
  action: 'add' | 'update' | 'move' | 'link' | 'close' | 'reopen' | 'reject'
  node?: ResearchNode
}

interface EditDialogProps extends Editing {
  host: ViewHost
  nodes: ReadonlyMap<string, ResearchNode>
  onSave: (command: CommandInput) => Promise<unknown>
  onClose: () => void
}

const LISTED = 60

function outcomesOf(node: ResearchNode | undefined): readonly CloseReason[] {
  if (node?.kind === 'question' || node?.kind === 'hypothesis') return ['solved', 'dead_end']
  return node?.kind === 'dead_end' ? ['dead_end', 'solved'] : CLOSE_REASONS.filter(reason => reason !== 'curated' && reason !== 'recorded')
}

interface PickerProps {
  host: ViewHost
  label: string
  choices: ResearchNode[]
  /** The name of the choice of no node, if that is one. */
  none?: string
  value?: string
  onChange: (id: string) => void
}

function NodePicker({ host: { language }, label, choices, none, value, onChange }: PickerProps): ReactNode {
  const [query, setQuery] = useState('')
  const shown = (query.trim() ? search(choices, query) : choices).slice(0, LISTED)
  return (
    <>
      <TextField label={label} value={query} placeholder={researchViewWords[language].findNode} onChange={setQuery} />
      <div className="grove-research-picker" role="radiogroup" aria-label={label}>
        {none && <Check group="node" checked={value === ''} onChange={() => onChange('')}>{none}</Check>}
        {shown.map(({ id, kind, title }) => (
          <Check key={id} group="node" checked={value === id} onChange={() => onChange(id)}>
            {title} <span className="grove-muted">{researchWords[language].kinds[kind]} · {id}</span>
          </Check>
        ))}
      </div>
    </>
  )
}

function firstDraft({ action, node }: Editing): CommandInput {
  if (action === 'add') return { action, parentId: node?.id ?? '', kind: !node ? 'goal' : node.kind === 'hypothesis' ? 'evidence' : 'hypothesis' }
  if (action === 'link') return { action, from: node?.id, edgeKind: 'supports' }
  // Only the fields that the user touches are sent, and only over the version that they saw.
  return { action, id: node?.id, ...(action === 'update' && { expectedRevision: node?.version }), ...(action === 'close' && { closeReason: outcomesOf(node)[0] }) }
}

export function EditDialog({ host, action, node, nodes, onSave, onClose }: EditDialogProps): ReactNode {
  const { language } = host
  const [words, names] = [researchViewWords[language], researchWords[language]]
  const [draft, setDraft] = useState(firstDraft({ action, node }))
  const task = useTask()
  const set = (fields: Partial<CommandInput>): void => setDraft({ ...draft, ...fields })
  const old = action === 'update' ? node : undefined
  const others = (): ResearchNode[] => [...nodes.values()].filter(other => isLive(other) && other.id !== node?.id && other.kind !== 'step' && other.kind !== 'action').reverse()

  function choice<Value extends string>(label: string, all: readonly Value[], named: Record<Value, string>, value: Value, onChange: (value: Value) => void): ReactNode {
    return <Field label={label}><Select label={label} value={value} options={all.map(option => [option, named[option]] as const)} onChange={onChange} /></Field>
  }
  const reason = <TextField label={words.reason} hint={words.reasonHint} rows={3} maxLength={LIMITS.summary} value={draft.reason ?? ''} onChange={reason => set({ reason })} />
  const kind = draft.kind ?? old?.kind ?? 'note'
  const title = draft.title ?? old?.title ?? ''
  const content = (): [ReactNode, boolean] => [(
    <>
      <TextField label={words.title} maxLength={LIMITS.title} value={title} onChange={title => set({ title })} />
      <div className="grove-research-pair">
        {choice(words.kind, KINDS, names.kinds, kind, kind => set({ kind }))}
        {old && choice(words.status, STATUSES, names.statuses, draft.status ?? old.status, status => set({ status }))}
      </div>
      <TextField label={words.summary} hint={words.reasonHint} rows={5} maxLength={LIMITS.summary} value={draft.summary ?? old?.summary ?? ''} onChange={summary => set({ summary })} />
      {kind === 'topic' && <TextField label={words.digest} maxLength={LIMITS.digest} value={draft.digest ?? old?.digest ?? ''} onChange={digest => set({ digest })} />}
    </>
  ), title.trim() !== '']

  const forms: Record<Editing['action'], () => [fields: ReactNode, isReady: boolean]> = {
    add: content,
    update: content,
    reject: () => [reason, true],
    reopen: () => [reason, node?.kind !== 'dead_end' || Boolean(draft.reason?.trim())],
    close: () => [<>{choice(words.outcome, outcomesOf(node), names.closeReasons, draft.closeReason ?? 'solved', closeReason => set({ closeReason }))}{reason}</>, true],
    move: () => [(
      <NodePicker
        host={host} label={words.parent} none={words.topLevel} value={draft.parentId} onChange={parentId => set({ parentId })}
        choices={others().filter(other => !pathTo(nodes, other.id).some(({ id }) => id === node?.id))}
      />
    ), draft.parentId !== undefined],
    link: () => [(
      <>
        {choice(words.relation, EDGE_KINDS, names.edges, draft.edgeKind ?? 'related', edgeKind => set({ edgeKind }))}
        <NodePicker host={host} label={words.target} choices={others()} value={draft.to} onChange={to => set({ to })} />
        <TextField label={words.note} maxLength={LIMITS.note} value={draft.note ?? ''} onChange={note => set({ note })} />
      </>
    ), draft.to !== undefined],
  }
  const [fields, isReady] = forms[action]()

  // Once told that the node has changed, and shown how, the user may save over that.
  const newer = codeOf(task.error) === 'stale-revision' ? nodes.get(node?.id ?? '') : undefined
  const save = (): void => task.run(() => onSave({ ...draft, ...(newer && { expectedRevision: newer.version }) }).then(onClose))
  const alert = newer
    ? <Notice kind="warning">{words.changedMeanwhile}<span className="grove-hint grove-text">{[newer.title, newer.summary.slice(-400)].join('\n')}</span></Notice>
    : task.error !== undefined && <Notice kind="error">{messageOf(task.error, language)}</Notice>
  const footer = (
    <>
      <Button onClick={onClose}>{words.cancel}</Button>
      <Button type="submit" look="primary" disabled={!isReady || task.busy}>{words.save}</Button>
    </>
  )
  return (
    <Dialog language={language} title={words.dialogs[action]} alert={alert} footer={footer} onSubmit={save} onClose={onClose}>
      {node && !old && <div className="grove-target"><b>{node.title}</b><p className="grove-hint">{names.kinds[node.kind]} · {node.id}</p></div>}
      {fields}
    </Dialog>
  )
}

import type { ReactNode } from 'react'
import { titleOf } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { Notice } from '../controls/notice.tsx'
import { useQuery } from '../data/query.ts'
import { useTask } from '../data/task.ts'
import { Badges } from '../map/card.tsx'
import { stateBadges } from '../map/face.ts'
import { once } from './drafts.ts'
import { type ActionProps, Frame } from './frame.tsx'

export function SubtreeDialog(props: ActionProps<'archive' | 'unarchive' | 'delete'>): ReactNode {
  const { host, action: { kind, sessionId }, onClose } = props
  const { call, language } = host
  const words = actionWords[language]
  const { value: plan, error } = useQuery(call, 'subtree', { sessionId })
  const refusal = kind === 'delete' ? plan?.undeletable : undefined
  const task = useTask()

  const run = (): void => task.run(async () => {
    host.notify(kind === 'delete'
      ? (await once(kind, { sessionId }, request => call(kind, request))).notice
      : words[`${kind}d`]((await call(kind, { sessionId })).sessionIds.length))
    onClose()
  })

  if (refusal) return <Frame {...props}><Notice kind="warning">{refusal}</Notice></Frame>
  return (
    <Frame {...props} busy={task.busy} error={task.error ?? error} submit={{ label: words.names[kind], ready: plan !== undefined, danger: kind === 'delete', run }}>
      {kind !== 'unarchive' && plan?.warnings.map(warning => <Notice key={warning} kind="warning">{warning}</Notice>)}
      <p>{words.subtree[kind]}</p>
      <ul className="grove-list grove-target">
        {plan?.sessions.map(session => (
          <li key={session.sessionId}>{titleOf(fileWords[language], session)} <Badges badges={session.running ? stateBadges('running', language) : []} /></li>
        ))}
      </ul>
    </Frame>
  )
}

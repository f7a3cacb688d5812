import { FileText } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Output } from '../../shared-format/contract/index.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { Button } from '../controls/button.tsx'
import { Notice } from '../controls/notice.tsx'
import { Prose } from '../controls/prose.tsx'
import { useQuery } from '../data/query.ts'
import { useTask } from '../data/task.ts'
import { recipientName, Working } from './bring-back.tsx'
import { type ActionProps, Frame, Target, useBranch } from './frame.tsx'

export function SummaryDialog(props: ActionProps<'summary'>): ReactNode {
  const { host, action: { sessionId } } = props
  const words = actionWords[host.language]
  const { branch } = useBranch(host, sessionId)
  const { value: plan, error } = useQuery(host.call, 'summary/plan', { sessionId })
  const [summary, setSummary] = useState<Output<'summary'>>()
  const task = useTask()
  const run = (): void => task.run(async signal => setSummary(await host.call('summary', { sessionId }, signal)))

  if (summary) {
    const { text, path } = summary
    const open = path && host.openFile && <Button icon={FileText} onClick={() => host.openFile?.(path)}>{fileWords[host.language].openNote}</Button>
    return <Frame {...props} wide><div tabIndex={0}><Prose text={text} /></div>{path && <Notice actions={open}>{words.saved(path)}</Notice>}</Frame>
  }
  return (
    <Frame {...props} busy={task.busy} error={task.error ?? error} submit={{ label: words.summarise, ready: plan !== undefined, run }}>
      <Target host={host} branch={branch}>{words.summaryAbout}</Target>
      {plan && <Notice>{words.summaryNotice(plan.branches, recipientName(plan))}</Notice>}
      {task.busy && <Working label={words.summarising} stop={words.stop} task={task} />}
    </Frame>
  )
}

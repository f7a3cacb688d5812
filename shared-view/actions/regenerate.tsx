import type { ReactNode } from 'react'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { useTask } from '../data/task.ts'
import { type ActionProps, Frame } from './frame.tsx'

export function RegenerateDialog(props: ActionProps<'regenerate'>): ReactNode {
  const { host, action: { sessionId }, onClose } = props
  const words = actionWords[host.language]
  const task = useTask()

  const run = (): void => task.run(async () => {
    host.notify(words.regenerated((await host.call('vault/restore', { sessionId })).paths.length))
    onClose()
  })

  return (
    <Frame {...props} busy={task.busy} error={task.error} submit={{ label: words.names.regenerate, ready: true, run }}>
      <p>{words.regenerateAbout(sessionId === undefined)}</p>
    </Frame>
  )
}

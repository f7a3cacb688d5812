import { useLive } from '../../shared-view/data/changes.ts'
import { useMarkRead } from '../../shared-view/data/read.ts'
import { type PartProps, usePageState } from './page.ts'

/** Draws nothing. It keeps the session read while its chat is on screen. */
export function ReadMark({ page, host: { call }, sessionId }: PartProps & { sessionId: string }): null {
  const covered = usePageState(page, 'tabShown')
  const { value } = useLive(
    call,
    sessionId,
    async signal => (await call('lineage', { sessionId }, signal)).branch,
    (branch, { trees }) => trees.flatMap(({ card }) => card.branches).find(({ id }) => id === sessionId) ?? branch,
  )
  useMarkRead(call, covered ? undefined : value)
  return null
}

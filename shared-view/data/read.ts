import { useEffect, useSyncExternalStore } from 'react'
import type { Call } from '../../shared-format/contract/index.ts'

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

export const usePageVisible = (): boolean => useSyncExternalStore(onVisibility, () => !document.hidden)

/** Marks the branch as read while the user has it in front of them. If that fails it stays unread, which loses nothing. */
export function useMarkRead(call: Call, branch: { id: string; unread: boolean; updatedAt: number } | undefined): void {
  const sessionId = usePageVisible() && branch?.unread ? branch.id : undefined
  useEffect(() => {
    if (sessionId) call('read', { sessionId }).catch(() => undefined)
  }, [call, sessionId, branch?.updatedAt])
}

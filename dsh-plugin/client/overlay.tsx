import { type ReactNode, useEffect } from 'react'
import { ActionDialog } from '../../shared-view/index.ts'
import { type PartProps, usePageState } from './page.ts'

export function Overlay({ page, host }: PartProps): ReactNode {
  const action = usePageState(page, 'action')
  const toast = usePageState(page, 'toast')

  useEffect(() => {
    if (!toast) return
    const timer = setTimeout(() => page.set({ toast: undefined }), Math.max(4000, toast.message.length * 70))
    return () => clearTimeout(timer)
  }, [page, toast])

  return (
    <>
      {action && <ActionDialog host={host} action={action} onClose={() => page.set({ action: undefined })} />}
      <div className="grove grove-toasts" role="status">{toast && <p>{toast.message}</p>}</div>
    </>
  )
}

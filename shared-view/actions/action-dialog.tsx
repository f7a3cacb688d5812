import type { ReactNode } from 'react'
import { Dialog } from '../controls/dialog.tsx'
import type { Action, ViewHost } from '../host.ts'

export interface ActionDialogProps {
  host: ViewHost
  action: Action
  /** The host draws the modal and its close button; the title is still drawn here. */
  frameless?: boolean
  onClose: () => void
}

export function ActionDialog({ host, action, frameless, onClose }: ActionDialogProps): ReactNode {
  return <Dialog language={host.language} title={action.kind} frameless={frameless} onClose={onClose}>{null}</Dialog>
}

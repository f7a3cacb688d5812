import { Modal } from 'obsidian'
import { createRoot } from 'react-dom/client'
import { type Action, ActionDialog } from '../../shared-view/index.ts'
import type { Grove } from '../grove.ts'

/** Opens `modal`, and closes it if the plugin is turned off first. */
export function openModal({ plugin }: Grove, modal: Modal, onClose: () => void): void {
  let open = true
  modal.onClose = () => {
    open = false
    onClose()
  }
  plugin.register(() => open && modal.close())
  modal.open()
}

export function openDialog(grove: Grove, action: Action): void {
  const modal = new Modal(grove.app)
  modal.modalEl.addClass('grove-modal', `grove-modal-${action.kind}`)
  const root = createRoot(modal.contentEl)
  openModal(grove, modal, () => root.unmount())
  root.render(<ActionDialog host={grove.host} action={action} frameless onClose={() => modal.close()} />)
}

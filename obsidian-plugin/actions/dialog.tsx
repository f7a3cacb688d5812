import { Modal } from 'obsidian'
import { flushSync } from 'react-dom'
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
  flushSync(() => root.render(<ActionDialog host={grove.host} action={action} frameless onClose={() => modal.close()} />))
  // A question is typed under its quote.
  const prompt = action.kind === 'ask' && !action.card ? modal.contentEl.querySelector('textarea') : null
  prompt?.setSelectionRange(prompt.value.length, prompt.value.length)
  prompt?.scrollTo({ top: prompt.scrollHeight })
}

import { Modal } from 'obsidian'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import type { Call, Input } from '../../shared-format/contract/index.ts'
import { type Action, ActionDialog, type ViewHost } from '../../shared-view/index.ts'
import type { Grove } from '../grove.ts'
import { titleOf } from './question.ts'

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

/** The host names a fork for the start of its prompt, which here may be a quote, or run on into a note. */
function namingForks(host: ViewHost): ViewHost {
  const call: Call = (name, input, signal) =>
    host.call(name, name === 'fork' ? { title: titleOf((input as Input<'fork'>).prompt ?? ''), ...input } : input, signal)
  return { ...host, call }
}

export function openDialog(grove: Grove, action: Action): void {
  const modal = new Modal(grove.app)
  modal.modalEl.addClass('grove-modal', `grove-modal-${action.kind}`)
  const root = createRoot(modal.contentEl)
  openModal(grove, modal, () => root.unmount())
  const host = action.kind === 'ask' && action.prompt ? namingForks(grove.host) : grove.host
  flushSync(() => root.render(<ActionDialog host={host} action={action} frameless onClose={() => modal.close()} />))
  // A question is typed under its quote.
  const prompt = action.kind === 'ask' && !action.card ? modal.contentEl.querySelector('textarea') : null
  prompt?.setSelectionRange(prompt.value.length, prompt.value.length)
  prompt?.scrollTo({ top: prompt.scrollHeight })
}

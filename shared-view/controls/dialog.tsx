import { X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef } from 'react'
import type { Language } from '../../shared-format/model.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { IconButton } from './button.tsx'

export interface DialogProps {
  language: Language
  title: string
  /** The host draws the modal and its close button. */
  frameless?: boolean
  wide?: boolean
  /** Above the buttons, where it cannot be scrolled out of sight. */
  alert?: ReactNode
  /** Buttons. One with `type="submit"` calls `onSubmit`, as Ctrl-Enter does. */
  footer?: ReactNode
  onSubmit?: () => void
  onClose: () => void
  children: ReactNode
}

export function Dialog({ language, title, frameless, wide, alert, footer, onSubmit, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const form = useRef<HTMLFormElement>(null)
  const titleId = useId()

  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    form.current?.querySelector<HTMLElement>('textarea, input:not([type])')?.focus()
    return () => element?.close()
  }, [])

  function keyDown(event: KeyboardEvent): void {
    if (!frameless) event.stopPropagation()
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.current?.querySelector<HTMLElement>('[type=submit]')?.click()
  }

  const body = (
    <form ref={form} className="grove-form" onKeyDown={keyDown} onSubmit={event => { event.preventDefault(); onSubmit?.() }}>
      <div className="grove-form-head">
        <h2 id={titleId}>{title}</h2>
        {!frameless && <IconButton icon={X} label={viewWords[language].close} onClick={onClose} />}
      </div>
      <div className="grove-form-body">{children}</div>
      {alert}
      {footer && <div className="grove-form-foot">{footer}</div>}
    </form>
  )
  if (frameless) return <div className="grove" lang={language}>{body}</div>
  return <dialog ref={dialog} className="grove grove-dialog" lang={language} data-wide={wide} aria-labelledby={titleId} onCancel={onClose}>{body}</dialog>
}

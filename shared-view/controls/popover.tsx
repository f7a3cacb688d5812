import type { LucideIcon } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { Button } from './button.tsx'
import { moveFocus } from './move-focus.ts'

/** A button that opens a panel of controls under it. */
export function Popover({ label, icon, children }: { label: string; icon?: LucideIcon; children: (close: () => void) => ReactNode }): ReactNode {
  const [open, setOpen] = useState(false)
  const anchor = useRef<HTMLDivElement>(null)

  useEffect(() => {
    const page = anchor.current?.ownerDocument
    if (!open || !page) return
    const outside = (event: Event): void => {
      if (!anchor.current?.contains(event.target as Node)) setOpen(false)
    }
    page.addEventListener('pointerdown', outside, true)
    page.addEventListener('focusin', outside)
    return () => {
      page.removeEventListener('pointerdown', outside, true)
      page.removeEventListener('focusin', outside)
    }
  }, [open])

  function close(): void {
    setOpen(false)
    anchor.current?.querySelector('button')?.focus()
  }

  function keyDown(event: KeyboardEvent): void {
    if (!open) return
    if (event.key !== 'Escape') return moveFocus(event, '.grove-row')
    event.stopPropagation()
    close()
  }

  return (
    <div ref={anchor} className="grove-anchor" onKeyDown={keyDown}>
      <Button icon={icon} aria-haspopup="dialog" aria-expanded={open} onClick={() => setOpen(!open)}>{label}</Button>
      {open && <div className="grove-popover" role="dialog" aria-label={label}>{children(close)}</div>}
    </div>
  )
}

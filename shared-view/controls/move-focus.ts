import type { KeyboardEvent } from 'react'

/** Up, Down, Home and End over the rows inside the element that handles the event. */
export function moveFocus(event: KeyboardEvent, selector: string): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)]
  const at = rows.indexOf(event.target as HTMLElement)
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key]
  if (to === undefined) return
  event.preventDefault()
  rows[to]?.focus()
}

import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface DisclosureProps {
  summary: ReactNode
  /** Beside the summary, such as a button. */
  aside?: ReactNode
  /** Give both to control it from outside. */
  open?: boolean
  onToggle?: (open: boolean) => void
  /** Mounted only while it is open. */
  children: ReactNode
}

export function Disclosure({ summary, aside, open, onToggle, children }: DisclosureProps): ReactNode {
  const [ownOpen, setOwnOpen] = useState(false)
  const isOpen = open ?? ownOpen
  return (
    <div className="grove-disclosure">
      <div className="grove-line">
        <button type="button" className="grove-row" aria-expanded={isOpen} onClick={() => (onToggle ?? setOwnOpen)(!isOpen)}>
          <ChevronRight size={13} className="grove-chevron" />
          {summary}
        </button>
        {aside}
      </div>
      {isOpen && <div className="grove-disclosed">{children}</div>}
    </div>
  )
}

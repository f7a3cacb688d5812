import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert }

export function Notice({ kind = 'info', actions, children }: { kind?: keyof typeof ICONS; actions?: ReactNode; children: ReactNode }): ReactNode {
  const Icon = ICONS[kind]
  return (
    <div className="grove-notice" data-kind={kind} role={kind === 'error' ? 'alert' : undefined}>
      <Icon size={15} />
      <div className="grove-notice-text">{children}</div>
      {actions}
    </div>
  )
}

/** Without `done`, it only shows that work goes on. */
export function Progress({ label, done, total }: { label: string; done?: number; total?: number }): ReactNode {
  return (
    <div className="grove-progress" role="status">
      <span>{label}</span>
      <div role="progressbar" aria-label={label} aria-valuenow={done} aria-valuemax={total}>
        <div style={done === undefined ? undefined : { width: `${(100 * done) / (total || 1)}%` }} />
      </div>
    </div>
  )
}

/** Fills a view that has nothing to show. */
export const Empty = ({ children }: { children: ReactNode }): ReactNode => <div className="grove-empty">{children}</div>

import type { ReactNode } from 'react'
import { useQuery } from './data/query.ts'
import type { ViewHost, ViewName } from './host.ts'

/** What is on screen, for a host's own toolbar buttons. */
export interface ViewState {
  view: ViewName
  /** The selected branch, or else the one that the view was opened on. */
  sessionId?: string
}

export interface GroveViewProps {
  host: ViewHost
  /** The current conversation. Without one, the forest of the workspace that was used last. */
  sessionId?: string
  initialView?: ViewName
  views?: readonly ViewName[]
  /** Inside a page that scrolls: no search, and the wheel is left to the page. */
  embedded?: boolean
  toolbar?: ReactNode | ((state: ViewState) => ReactNode)
}

/** Fills its parent, which needs a height. */
export function GroveView({ host, sessionId }: GroveViewProps): ReactNode {
  const { value } = useQuery(host.call, 'forest', { sessionId })
  return <div className="grove grove-view">{value?.trees.map(tree => <p key={tree.id}>{tree.title}</p>)}</div>
}

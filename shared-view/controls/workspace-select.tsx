import type { ReactNode } from 'react'
import { viewWords } from '../../shared-format/words/view.ts'
import { useQuery } from '../data/query.ts'
import type { ViewHost } from '../host.ts'
import { Select } from './button.tsx'

/** Shows nothing while there is no choice. */
export function WorkspaceSelect({ host, value, onChange }: { host: ViewHost; value?: string; onChange: (workspace: string) => void }): ReactNode {
  const workspaces = useQuery(host.call, 'workspaces', {}).value?.workspaces ?? []
  if (workspaces.length < 2 || value === undefined) return null
  const options = workspaces.map(({ path, name }) => [path, workspaces.filter(other => other.name === name).length > 1 ? path : name] as const)
  return <Select label={viewWords[host.language].workspace} value={value} options={options} onChange={onChange} />
}

import type { ReactNode } from 'react'
import type { Features } from '../../shared-format/contract/host.ts'
import type { Problem, Status } from '../../shared-format/status.ts'
import { tabWords } from '../../shared-format/words/tab.ts'
import { Button } from '../../shared-view/controls/button.tsx'
import { Disclosure } from '../../shared-view/controls/disclosure.tsx'
import { Notice, Progress } from '../../shared-view/controls/notice.tsx'
import { useLive } from '../../shared-view/data/changes.ts'
import { messageOf, useQuery } from '../../shared-view/data/query.ts'
import { useTask } from '../../shared-view/data/task.ts'
import type { ViewHost } from '../../shared-view/host.ts'

type Remedy = 'vault/restore' | 'vault/resume' | 'vault/remove-excluded'

const REMEDIES: Partial<Record<Problem['code'], Remedy[]>> = { vanished: ['vault/restore', 'vault/resume'], excluded: ['vault/remove-excluded'] }
const SHOWN = 2
/** So few logs are read at once, and a bar for them would only make the view jump. */
const FEW_LOGS = 10

export const useStatus = ({ call, language }: ViewHost): Status | undefined =>
  useLive(call, language, signal => call('status', {}, signal), (status, changes) => changes.status ?? status).value

function ProblemNotice({ host, problem }: { host: ViewHost; problem: Problem }): ReactNode {
  const task = useTask()
  const actions = REMEDIES[problem.code]?.map(route => (
    <Button key={route} disabled={task.busy} onClick={() => task.run(() => host.call(route, {}))}>{tabWords[host.language].remedies[route]}</Button>
  ))
  return <Notice kind="warning" actions={actions}>{problem.message} {task.error !== undefined && messageOf(task.error, host.language)}</Notice>
}

/** Nothing while all is well. */
export function StatusBanners({ host, status: { problems, progress } }: { host: ViewHost; status: Status }): ReactNode {
  const words = tabWords[host.language]
  const { value } = useQuery(host.call, 'features', {})
  const missing = Object.entries(value?.features ?? {}).flatMap(([name, present]) => (present ? [] : [words.features[name as keyof Features]]))
  const notices = problems.map(problem => <ProblemNotice key={`${problem.code} ${problem.subject}`} host={host} problem={problem} />)
  return (
    <>
      {progress && progress.total > FEW_LOGS && progress.done < progress.total && <Progress label={words.syncing(progress.done, progress.total)} {...progress} />}
      {missing.length > 0 && <Notice kind="warning">{words.missing(missing)}</Notice>}
      {notices.slice(0, SHOWN)}
      {notices.length > SHOWN && <Disclosure summary={words.moreProblems(notices.length - SHOWN)}><div className="grove-stack">{notices.slice(SHOWN)}</div></Disclosure>}
    </>
  )
}

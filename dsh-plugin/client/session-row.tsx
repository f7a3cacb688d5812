import { GitBranch, Sprout } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { tabWords } from '../../shared-format/words/tab.ts'
import { useQuery } from '../../shared-view/data/query.ts'
import type { ViewHost } from '../../shared-view/host.ts'
import type { Page, PartProps } from './page.ts'
import { mount } from './slots.tsx'

interface RowProps extends PartProps {
  sessionId: string
}

const LISTED = 8

function useForks({ call, language }: ViewHost, sessionId: string): { listed: { id: string; title: string }[]; rest?: string } {
  const words = fileWords[language]
  const forks = useQuery(call, 'lineage', { sessionId }).value?.descendants.filter(({ kind, archived }) => kind === 'fork' && !archived) ?? []
  const listed = forks.slice(0, LISTED).map(fork => ({ id: fork.id, title: titleOf(words, fork) }))
  return { listed, rest: forks.length > LISTED ? words.more(forks.length - LISTED) : undefined }
}

function RowMenu({ page, host, sessionId, useMenuOpenState }: RowProps & { useMenuOpenState: () => readonly [boolean, (open: boolean) => void] }): ReactNode {
  const [, setOpen] = useMenuOpenState()
  const { listed, rest } = useForks(host, sessionId)
  const item = (key: string, Icon: typeof Sprout, label: string, run: () => void): ReactNode => (
    <button key={key} type="button" role="menuitem" className="grove-menu-item" onClick={() => { setOpen(false); run() }}>
      <Icon size={16} /><span className="grove-clip">{label}</span>
    </button>
  )
  return [
    item('tab', Sprout, tabWords[host.language].showInGrove, () => page.openTab(sessionId)),
    ...listed.map(({ id, title }) => item(id, GitBranch, title, () => host.openSession(id))),
    rest && item('rest', GitBranch, rest, () => page.openTab(sessionId)),
  ]
}

function RowHover({ host, sessionId }: RowProps): ReactNode {
  const { listed, rest } = useForks(host, sessionId)
  return listed.length > 0 && (
    <div className="grove-hover-forks">
      {listed.map(({ id, title }) => <div key={id}><GitBranch size={12} /><span className="grove-clip">{title}</span></div>)}
      {rest}
    </div>
  )
}

/** Only 0.2 has slots in a session's row. Both are mounted only while they are open. */
export function addRowEntries(page: Page): void {
  mount(page, { name: 'sidebar.workspaces.session.menu.item', id: 'dsh-grove', order: 400 }, RowMenu)
  mount(page, { name: 'sidebar.session.row.hover', id: 'dsh-grove', order: 40 }, RowHover)
}

import { type ReactNode, useEffect } from 'react'
import { tabWords } from '../../shared-format/words/tab.ts'
import { GroveView } from '../../shared-view/index.ts'
import type { Page, PartProps } from './page.ts'
import { guarded, mount } from './slots.tsx'

const KIND = 'dsh-grove-outline'
const OPENED = 'sidebar-opened'
const OUTLINE = ['outline'] as const

const SidebarOutline = ({ host, sessionId }: PartProps & { sessionId: string }): ReactNode => <GroveView host={host} sessionId={sessionId} views={OUTLINE} />

/** DSH refuses to open a tab until a session is shown, so this tries with each session until it has worked once. */
function OpenOnce({ page, host: { prefs }, sessionId }: PartProps & { sessionId: string }): null {
  useEffect(() => {
    const sidebar = page.ctx.get('sidebarRight')
    if (!sidebar || prefs.get(OPENED)) return
    const timer = setTimeout(() => guarded('the outline', () => {
      sidebar.openTab(KIND)
      prefs.set(OPENED, 'yes')
    }), 300)
    return () => clearTimeout(timer)
  }, [page, prefs, sessionId])
  return null
}

/** Only 0.2 has a right sidebar. */
export function addSidebar(page: Page): void {
  const title = (): string => tabWords[page.host().language].sidebarTitle
  const description = (): string => tabWords[page.host().language].sidebarAbout
  page.ctx.inject(['sidebarRightTabs'], ctx => guarded('the sidebar', () => {
    ctx.effect(() => ctx.sidebarRightTabs.register({ id: KIND, kind: KIND, title, guide: [{ id: KIND, order: 60, title, description }] }))
    mount({ ...page, ctx }, { name: 'sidebar.right.pane.tab', key: KIND }, SidebarOutline, true)
    mount({ ...page, ctx }, { name: 'conversation.session.header.utilities', id: KIND }, OpenOnce)
  }))
}

import { viewCss } from '../../shared-view/index.ts'
import { addCommands } from './commands.ts'
import type { ClientContext } from './context.ts'
import { onLanguageChange } from './dom.ts'
import { ForkButton } from './fork-button.tsx'
import { followLinks } from './links.ts'
import { languageOf, TAB_LABEL } from './navigation.ts'
import { Overlay } from './overlay.tsx'
import { createPage } from './page.ts'
import { ReadMark } from './read-mark.ts'
import { addRowEntries } from './session-row.tsx'
import { SettingsPage } from './settings-page.tsx'
import { addSidebar } from './sidebar.tsx'
import { guarded, mount } from './slots.tsx'
import { pageCss } from './styles.ts'
import { Tab } from './tab.tsx'

/** Only what both generations have: a service that is missing here stops DSH's whole page. */
export const inject = ['slots', 'locale', 'sessions']

function addStyles(): () => void {
  const style = document.createElement('style')
  style.dataset.plugin = 'dsh-grove'
  style.textContent = viewCss + pageCss
  document.head.append(style)
  return () => style.remove()
}

export function apply(ctx: ClientContext): void {
  guarded('itself', () => {
    const page = createPage(ctx)
    const [id, label] = ['dsh-grove', () => TAB_LABEL]
    ctx.effect(addStyles)
    ctx.effect(() => onLanguageChange(() => page.set({ language: languageOf(ctx) })))
    mount(page, { name: 'conversation.view', id, order: 40, label }, Tab, true)
    mount(page, { name: 'settings.section', id, order: 60, label }, SettingsPage, true)
    mount(page, { name: 'shell.overlay', id }, Overlay)
    mount(page, { name: 'conversation.chat.assistant-actions', id, order: 60 }, ForkButton)
    mount(page, { name: 'conversation.session.header.utilities', id }, ReadMark)
    for (const [feature, add] of Object.entries({ links: followLinks, commands: addCommands, sidebar: addSidebar, 'row entries': addRowEntries })) {
      guarded(feature, () => add(page))
    }
  })
}

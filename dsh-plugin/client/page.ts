import { useSyncExternalStore } from 'react'
import type { Language } from '../../shared-format/model.ts'
import { messageOf } from '../../shared-view/data/query.ts'
import type { Action, ViewHost } from '../../shared-view/host.ts'
import { createCall } from './call.ts'
import type { ClientContext } from './context.ts'
import { compose, languageOf, openChat, openTab } from './navigation.ts'

interface PageState {
  language: Language
  /** A dialog that was opened from outside the tab. */
  action?: Action
  toast?: { message: string }
  /** The tab covers the chat. */
  tabShown?: boolean
}

/** What Grove's parts in DSH's page share. */
export interface Page {
  ctx: ClientContext
  host: () => ViewHost
  state: () => PageState
  set: (changes: Partial<PageState>) => void
  subscribe: (listener: () => void) => () => void
  openTab: (sessionId: string) => void
}

export interface PartProps {
  page: Page
  host: ViewHost
}

export function createPage(ctx: ClientContext): Page {
  let state: PageState = { language: languageOf(ctx) }
  const listeners = new Set<() => void>()

  function set(changes: Partial<PageState>): void {
    state = { ...state, ...changes }
    for (const listener of listeners) listener()
  }

  const notify = (message: string): void => set({ toast: { message } })
  const report = (work: Promise<void>): void => void work.catch((error: unknown) => notify(messageOf(error, state.language)))
  const shared = {
    call: createCall(() => state.language),
    notify,
    openSession: (sessionId, turn) => report(openChat(ctx, sessionId, turn)),
    compose: (sessionId, text) => report(compose(ctx, sessionId, text)),
    prefs: { get: key => localStorage.getItem(`dsh-grove.${key}`) ?? undefined, set: (key, value) => localStorage.setItem(`dsh-grove.${key}`, value) },
  } satisfies Omit<ViewHost, 'language'>
  const hosts: Record<Language, ViewHost> = { en: { ...shared, language: 'en' }, zh: { ...shared, language: 'zh' } }

  return {
    ctx, set,
    host: () => hosts[state.language],
    state: () => state,
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    openTab: sessionId => report(openTab(ctx, sessionId)),
  }
}

export const usePageState = <Key extends keyof PageState>(page: Page, key: Key): PageState[Key] => useSyncExternalStore(page.subscribe, () => page.state()[key])

// The only module that knows DSH's markup. DSH has no call for any of this, so each function may find nothing.

const TABS = '[data-conversation-tabs] [role=tab], [data-slot="conversation.session.header"] [role=tab]'

const tabs = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(TABS)]

/** Chat is the first tab on both generations. False if the tab is not there. */
export function selectTab(label?: string): boolean {
  const tab = label === undefined ? tabs()[0] : tabs().find(({ textContent }) => textContent?.trim() === label)
  tab?.click()
  return tab !== undefined
}

/** Until `signal` aborts, notes whether the user picks a tab themselves. */
export function watchTabs(signal: AbortSignal): () => boolean {
  let picked = false
  document.addEventListener('click', ({ isTrusted, target }) => {
    picked ||= isTrusted && target instanceof Element && target.closest(TABS) !== null
  }, { capture: true, signal })
  return () => picked
}

/** 0.2 numbers its rows by turn. On 0.1, `keys` are the turn's rows. */
export function rowOfTurn(turn: number, keys: readonly string[] = []): HTMLElement | undefined {
  const selectors = [
    `[data-chat-turn="${turn}"]:not([data-turn-process-hidden])`,
    ...keys.map(key => `[data-chat-anchor-key="${CSS.escape(key)}"]`),
    `[data-turn-tail="${turn}"]`,
  ]
  return selectors.flatMap(selector => [...document.querySelectorAll<HTMLElement>(selector)]).find(row => row.offsetHeight > 0)
}

/** On 0.2, whether a turn before this one is drawn, which means that all of this one is. */
export const hasRowBefore = (turn: number): boolean =>
  [...document.querySelectorAll<HTMLElement>('[data-chat-turn]')].some(row => Number(row.dataset.chatTurn) < turn)

export const isMounted = (): boolean => document.querySelector('[data-slot="root"]') !== null

/** On a view's root: it takes the whole height, and the composer floats over its foot. */
export const FULL_HEIGHT = { 'data-conversation-composer-overlay': '' }

/** DSH sets `lang` on the page when its language changes. */
export function onLanguageChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener)
  observer.observe(document.documentElement, { attributeFilter: ['lang'] })
  return () => observer.disconnect()
}

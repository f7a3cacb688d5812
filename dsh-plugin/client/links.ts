import type { Page } from './page.ts'

/** `#grove=<session id>&turn=<n>` opens that turn. Anyone can write such a link, so it only navigates. */
export function followLinks({ ctx, host }: Page): void {
  function follow(): void {
    const link = new URLSearchParams(location.hash.slice(1))
    const [sessionId, turn] = [link.get('grove'), link.get('turn') ?? '']
    if (!sessionId) return
    history.replaceState(history.state, '', location.pathname + location.search)
    host().openSession(sessionId, /^\d{1,9}$/.test(turn) ? Number(turn) : undefined)
  }
  ctx.effect(() => {
    follow()
    window.addEventListener('hashchange', follow)
    return () => window.removeEventListener('hashchange', follow)
  })
}

import type { Language } from '../../shared-format/model.ts'
import { tabWords } from '../../shared-format/words/tab.ts'
import type { ClientContext, Session } from './context.ts'
import { hasRowBefore, isMounted, rowOfTurn, selectTab, watchTabs } from './dom.ts'

export const TAB_LABEL = 'Grove'

export const languageOf = (ctx: ClientContext): Language => (ctx.locale.getLocale().active.startsWith('zh') ? 'zh' : 'en')

const pause = (ms: number): Promise<void> => new Promise(resolve => setTimeout(resolve, ms))

/** `undefined` if it does not come in time. */
async function waitFor<Value>(check: () => Value, ms = 5000): Promise<Value | undefined> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await pause(40)) {
    const value = check()
    if (value) return value
  }
  return undefined
}

/** Makes it the current session and waits for its newest turns. Throws, in the user's words, if DSH cannot show it. */
async function open(ctx: ClientContext, id: string): Promise<Session> {
  const { sessions } = ctx
  const words = tabWords[languageOf(ctx)]
  await waitFor(() => sessions.list.getSnapshot().phase === 'ready' && isMounted(), 30_000)
  // A fork that was just made reaches the page's list a moment later.
  const row = await waitFor(() => sessions.list.getSnapshot().byId[id])
  if (!row) throw new Error(words.notListed)
  if (ctx.get('workspaces')?.list.getSnapshot().archivedSessionIds?.includes(id)) throw new Error(words.isArchived)
  // DSH finds a subagent through its parent's catalogue.
  if (row.origin === 'subagent' && row.parentId) await sessions.refreshSubagents?.(row.parentId)
  if (sessions.open) sessions.open(id)
  else await ctx.get('uiWorkspace')?.openSession(sessions.subagentAddress?.(id) ?? id)
  const session = await waitFor(() => {
    const session = sessions.binding(id)?.session
    return session && (session.getSnapshot().openState ?? 'open') === 'open' ? session : undefined
  }, 30_000)
  if (!session) throw new Error(words.notListed)
  // Until the page has drawn again, its tabs are those of the session before.
  await pause(50)
  return session
}

async function scrollToTurn(session: Session, turn: number): Promise<boolean> {
  const loaded = (): boolean => {
    const { chat } = session.getSnapshot()
    return chat ? chat.timeline.turns.get(turn)?.start !== undefined || [...chat.timeline.turns.keys()].some(other => other < turn) : hasRowBefore(turn)
  }
  for (const deadline = Date.now() + 60_000; !loaded() && session.getSnapshot().hasMore && Date.now() < deadline; await pause(20)) await session.loadOlder()
  const find = (): HTMLElement | undefined => rowOfTurn(turn, session.getSnapshot().chat?.locations.getTurn(turn))
  const row = await waitFor(find)
  row?.scrollIntoView({ block: 'start' })
  // The chat follows its end, and may undo the first scroll as it settles.
  await pause(250)
  if (row?.isConnected) row.scrollIntoView({ block: 'start' })
  return row !== undefined
}

export async function openChat(ctx: ClientContext, sessionId: string, turn?: number): Promise<void> {
  const done = new AbortController()
  const userPickedTab = watchTabs(done.signal)
  try {
    const session = await open(ctx, sessionId)
    // A session with no turns has no tabs.
    await waitFor(() => userPickedTab() || selectTab(), 1000)
    if (!turn || userPickedTab()) return
    if (!await scrollToTurn(session, turn) && !userPickedTab()) throw new Error(tabWords[languageOf(ctx)].noSuchTurn(turn))
  } finally {
    done.abort()
  }
}

export async function openTab(ctx: ClientContext, sessionId: string): Promise<void> {
  await open(ctx, sessionId)
  if (!await waitFor(() => selectTab(TAB_LABEL), 2000)) throw new Error(tabWords[languageOf(ctx)].noTab)
}

export async function compose(ctx: ClientContext, sessionId: string, text: string): Promise<void> {
  await openChat(ctx, sessionId)
  const [scope, conversation] = [ctx.sessions.scope(sessionId), ctx.get('conversation')]
  if (!scope || !conversation) throw new Error(tabWords[languageOf(ctx)].noComposer)
  conversation.input.for(scope).setDraft(text)
}

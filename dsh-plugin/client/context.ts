import type { ComponentType } from 'react'

// The parts of DSH's client that Grove uses. What only one generation has is optional.

export interface Store<State> {
  getSnapshot(): State
  subscribe(listener: () => void): () => void
}

interface ChatTurn {
  turn: number
  start?: { seq: number }
  end?: { seq: number }
  data: { get(key: 'turn-tail'): { closing?: { finalNode: { messageId?: string } } } | undefined }
}

export interface Chat {
  timeline: { turns: ReadonlyMap<number, ChatTurn> }
  locations: { getTurn(turn: number): readonly string[] }
}

export interface Session {
  /** On 0.2 the chat is not here. */
  getSnapshot(): { openState?: string; hasMore: boolean; chat?: Chat }
  loadOlder(): Promise<unknown>
}

interface Sessions {
  list: Store<{ phase: string; byId: Partial<Record<string, { parentId?: string; origin?: string }>> }>
  binding(id: string): { session: Session } | undefined
  scope(id: string): object | undefined
  open?(id: string): void
  refreshSubagents?(parentId: string): Promise<void>
  subagentAddress?(id: string): object | undefined
}

export interface PickerOption {
  id: string
  label: string
  detail?: string
}

export interface Picker {
  kind: 'popupSelect'
  options(session: { sessionId: string }, signal: AbortSignal): Promise<PickerOption[]>
  onSelect(option: PickerOption, session: { sessionId: string }): Promise<void> | void
}

export interface Shortcut {
  kind: 'action'
  run(session: { sessionId: string }): void
}

export interface CommandUi {
  decorate(decoration: { name: string; available(): boolean; ui: Picker | Shortcut }): () => void
  popupFor(scope: object): { select?(index: number): Promise<void> }
  /** Only where there are shortcuts too. */
  dismiss?: unknown
}

interface Services {
  commandUi: CommandUi
  'remote.commands': { list(sessionId: string): Promise<{ ok: boolean; value?: { name: string }[] }> }
  conversation: { input: { for(scope: object): { setDraft(text: string): void } } }
  workspaces: { list: Store<{ archivedSessionIds?: readonly string[] }> }
  uiWorkspace: { openSession(target: string | object): unknown }
  sidebarRight: { openTab(kind: string): unknown }
  sidebarRightTabs: {
    register(tab: { id: string; kind: string; title(): string; guide: { id: string; order: number; title(): string; description(): string }[] }): () => void
  }
}

export interface SlotEntry {
  name: string
  id?: string
  key?: string
  order?: number
  label?: () => string
}

export interface ClientContext {
  sessions: Sessions
  locale: { getLocale(): { active: string } }
  slots: {
    inject(name: string, register: () => () => void): unknown
    register<Props>(entry: SlotEntry, component: ComponentType<Props>): () => void
  }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(names: Name[], use: (ctx: ClientContext & Pick<Services, Name>) => void): unknown
  effect(start: () => () => void): unknown
}

export interface SessionProps {
  sessionId: string
  useSession: <Value>(pick: (session: { chat: Chat }) => Value) => Value
  useChat?: <Value>(pick: (chat: Chat) => Value) => Value
}

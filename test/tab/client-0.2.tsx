// Runs in the browser: a stand-in for the client context of DSH 0.2, written from its source. It has none of 0.1's calls.
import * as React from 'react'
import { createRoot } from 'react-dom/client'
import * as jsx from 'react/jsx-runtime'

const { sessionIds, commands, brokenSlot } = Reflect.get(window, 'given')
const calls: unknown[][] = []
const decorations = {}
const entries: { name: string, key?: string, Part: React.ComponentType<object> }[] = []
const state = { current: sessionIds[0], tab: 'Trajectory', oldest: 3, sidebar: '', menuOpen: true }
const root = createRoot(document.querySelector('main')!)
const chat = { timeline: { turns: new Map([[2, { turn: 2, end: { seq: 9 }, data: new Map([['turn-tail', { closing: { finalNode: { messageId: 'm' } } }]]) }]]) } }
let sidebarTab: { id: string, kind: string }

const slot = (name: string, props: object, key?: string) =>
  entries.filter(entry => entry.name === name && entry.key === key).map(({ Part }, index) => <Part key={index} {...props} />)

function update(changes: Partial<typeof state> = {}): void {
  const { current: sessionId, tab, oldest, sidebar, menuOpen } = Object.assign(state, changes)
  const row = { sessionId: sessionIds[0] }
  root.render(
    <div data-slot="root">
      <div data-conversation-tabs="">
        {['Chat', 'Trajectory', 'Grove'].map(name => <button key={name} role="tab" aria-selected={tab === name} onClick={() => update({ tab: name })}>{name}</button>)}
      </div>
      {slot('conversation.session.header.utilities', { sessionId })}
      <div role="menu">{menuOpen && slot('sidebar.workspaces.session.menu.item', { ...row, useMenuOpenState: () => [true, (open: boolean) => update({ menuOpen: open })] })}</div>
      <div role="tooltip">{slot('sidebar.session.row.hover', row)}</div>
      <aside style={{ width: 320, height: 400 }}>{slot('sidebar.right.pane.tab', { sessionId }, sidebar)}</aside>
      <div id="view" style={{ height: 300, overflow: 'auto' }}>
        {tab === 'Grove' && slot('conversation.view', { sessionId })}
        {tab === 'Chat' && [1, 2, 3].filter(turn => turn >= oldest).map(turn => <div key={turn} data-chat-turn={turn} style={{ height: 400 }} />)}
      </div>
      {slot('conversation.chat.assistant-actions', { sessionId, messageId: 'm', useChat: (pick: (chat: object) => unknown) => pick(chat) })}
      {slot('shell.overlay', {})}
    </div>,
  )
}

const subagent = { parentSessionId: sessionIds[0], childSessionId: sessionIds[2] }
const session = { getSnapshot: () => ({ hasMore: state.oldest > 1 }), loadOlder: async () => update({ oldest: state.oldest - 1 }) }

const services = {
  uiWorkspace: {
    openSession(target: string | typeof subagent) {
      if (target === subagent.childSessionId) throw new Error('a subagent opens by its address')
      update({ current: typeof target === 'string' ? target : target.childSessionId })
    },
  },
  conversation: { input: { for: (scope: { id: string }) => ({ setDraft: (text: string) => calls.push(['setDraft', scope.id, text]) }) } },
  sidebarRightTabs: { register: (tab: typeof sidebarTab) => void (sidebarTab = tab) },
  sidebarRight: {
    openTab(kind: string) {
      calls.push(['openTab', kind])
      if (kind === sidebarTab.kind) update({ sidebar: sidebarTab.id })
    },
  },
  commandUi: { dismiss() {}, decorate: ({ name, ui }: { name: string, ui: object }) => void Object.assign(decorations, { [name]: ui }) },
  'remote.commands': { list: async () => ({ ok: true, value: commands.map((name: string) => ({ name })) }) },
}

const ctx = {
  locale: { getLocale: () => ({ active: 'fr' }) },
  sessions: {
    list: { getSnapshot: () => ({ phase: 'ready', byId: new Proxy({}, { get: () => ({}) }) }) },
    binding: (id: string) => (id === state.current ? { session } : undefined),
    subagentAddress: (id: string) => (id === subagent.childSessionId ? subagent : undefined),
    scope: (id: string) => (id === state.current ? { id } : undefined),
  },
  slots: {
    inject: (_: string, register: () => void) => register(),
    register(entry: { name: string }, Part: React.ComponentType<object>) {
      if (entry.name === brokenSlot) throw new Error('this slot has changed')
      entries.push({ ...entry, Part })
    },
  },
  effect: (start: () => void) => start(),
  get: (name: keyof typeof services) => services[name],
  inject: (names: (keyof typeof services)[], use: (scoped: object) => void) => use({ ...ctx, ...Object.fromEntries(names.map(name => [name, services[name]])) }),
}

const modules = { react: React, 'react/jsx-runtime': jsx }

function load({ factory }: { factory(require: (name: keyof typeof modules) => object): { apply(ctx: object): void } }): void {
  factory(name => modules[name]).apply(ctx)
  update()
}

Object.assign(window, { __ModuleLoader__: { load }, calls, decorations, state, update })

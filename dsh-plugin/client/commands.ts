import { useEffect } from 'react'
import { branchCard } from '../../shared-format/cards.ts'
import { indexOf } from '../../shared-format/tree.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { tabWords } from '../../shared-format/words/tab.ts'
import { forkAt } from '../../shared-view/actions/fork.tsx'
import { lastEndedTurn } from '../../shared-view/actions/frame.tsx'
import { turnsTo } from '../../shared-view/data/trees.ts'
import type { CommandUi, Picker, Shortcut } from './context.ts'
import type { Page } from './page.ts'
import { guarded, mount } from './slots.tsx'

/** Picking a prompt forks just before it, and leaves it in the composer to be edited. */
const forkPicker = ({ host }: Page): Picker => ({
  kind: 'popupSelect',
  async options({ sessionId }, signal) {
    const { call, language } = host()
    const { tree } = await call('tree', { sessionId }, signal)
    const branch = indexOf(tree).branch(sessionId)
    const prompts = turnsTo(tree, sessionId).reverse().flatMap(({ turn: { turn, prompts: [label] } }) =>
      (label ? [{ id: `${turn - 1} redo`, label, detail: fileWords[language].turn(turn) }] : []))
    return branch ? [...prompts, { id: `${lastEndedTurn(branchCard(branch))} keep`, label: tabWords[language].forkAtEnd }] : []
  },
  async onSelect({ id }, { sessionId }) {
    const [turn, kind] = id.split(' ')
    const fork = await forkAt(host(), { sessionId, turn: Number(turn) }, kind === 'redo')
    if (kind === 'keep') host().openSession(fork.sessionId)
  },
})

/** 0.1 can only show a picker for a bare command, so there the picker has one entry and picks it itself. */
function tabOpener(page: Page, commands: CommandUi): Picker | Shortcut {
  if (commands.dismiss) return { kind: 'action', run: ({ sessionId }) => page.openTab(sessionId) }
  return {
    kind: 'popupSelect',
    options({ sessionId }) {
      const scope = page.ctx.sessions.scope(sessionId)
      if (scope) setTimeout(() => void commands.popupFor(scope).select?.(0))
      return Promise.resolve([{ id: 'tab', label: tabWords[page.host().language].showInGrove }])
    },
    onSelect: (_, { sessionId }) => page.openTab(sessionId),
  }
}

/**
 * The host's commands answer in text; in the page, a bare `/fork` gets a picker and a bare `/tree` opens the tab. Another plugin may own
 * either name, and decorating its command would make its own decoration throw, so the names come from DSH's list of commands.
 */
export function addCommands(page: Page): void {
  page.ctx.inject(['commandUi', 'remote.commands'], ctx => guarded('commands', () => {
    let names: string[] | undefined
    const ours = (name: string): string => (names?.includes(`grove-${name}`) ? `grove-${name}` : name)

    async function learnNames(sessionId: string): Promise<void> {
      const { value } = await ctx['remote.commands'].list(sessionId)
      if (names || !value?.some(({ name }) => name === 'fork')) return
      names = value.map(({ name }) => name)
      for (const [name, ui] of Object.entries({ fork: forkPicker(page), tree: tabOpener(page, ctx.commandUi) })) {
        guarded(`/${name}`, () => ctx.effect(() => ctx.commandUi.decorate({ name: ours(name), available: () => true, ui })))
      }
    }

    // DSH lists commands only for a session.
    mount({ ...page, ctx }, { name: 'conversation.session.header.utilities', id: 'dsh-grove-commands' }, ({ sessionId }: { sessionId: string }) => {
      useEffect(() => {
        if (!names) learnNames(sessionId).catch((error: unknown) => console.warn('Grove could not list the commands:', error))
      }, [sessionId])
      return null
    })
  }))
}

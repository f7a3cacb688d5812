import type { Menu } from 'obsidian'
import type { ObsidianWords } from '../../shared-format/words/obsidian.ts'
import { attempt, type Grove, ICON } from '../grove.ts'
import { showInDsh, showNote } from '../navigation.ts'
import { showTree } from '../views/tree-view.tsx'
import { openDialog } from './dialog.tsx'
import { quoted } from './question.ts'
import type { Spot } from './spot.ts'

/** What the user is pointing at. */
export interface Target {
  spots: [Spot, ...Spot[]]
  /** Text that they have selected there. */
  selection?: string
}

export type ActionName = keyof ObsidianWords['actions']

const sessionsOf = ({ spots }: Target): string[] => [...new Set(spots.map(({ sessionId }) => sessionId))]

/** One list for every menu and for the command palette. Only those marked `several` take more than one spot. */
export const ACTIONS: Record<ActionName, { icon: string; several?: boolean; run: (grove: Grove, target: Target) => unknown }> = {
  fork: { icon: 'git-branch', run: (grove, { spots: [spot] }) => openDialog(grove, { kind: 'fork', ...spot }) },
  ask: {
    icon: 'message-square-plus',
    run: (grove, { spots: [spot], selection }) => openDialog(grove, { kind: 'ask', ...spot, prompt: selection ? quoted(selection) : undefined }),
  },
  note: { icon: 'sticky-note', run: (grove, { spots: [spot] }) => openDialog(grove, { kind: 'note', ...spot }) },
  compare: { icon: 'columns-2', several: true, run: (grove, target) => openDialog(grove, { kind: 'compare', sessionIds: sessionsOf(target) }) },
  'bring-back': { icon: 'corner-up-left', several: true, run: (grove, target) => openDialog(grove, { kind: 'bring-back', sourceIds: sessionsOf(target) }) },
  read: { icon: 'file-text', run: (grove, { spots: [spot] }) => showNote(grove, spot) },
  tree: { icon: ICON, run: (grove, { spots: [spot] }) => showTree(grove, { sessionId: spot.sessionId, view: 'tree' }) },
  open: { icon: 'external-link', run: (grove, { spots: [spot] }) => showInDsh(grove, spot) },
}

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[]

export function addItem(menu: Menu, title: string, icon: string, work: () => unknown): void {
  menu.addItem(item => item.setSection('dsh-grove').setTitle(title).setIcon(icon).onClick(() => attempt(work)))
}

function titleOf(words: ObsidianWords, name: ActionName, target: Target): string {
  if (name === 'ask' && target.selection) return words.askQuote
  if (name === 'read' && !target.spots[0].turn) return words.openNote
  if (name === 'bring-back' && sessionsOf(target).length > 1) return words.bringBackTogether
  return words.actions[name]
}

/** A menu is filled at once, so what only the host knows of the target comes from `resolve`, after the click. */
export function addActions(grove: Grove, menu: Menu, target: Target, { without, resolve }: { without?: ActionName; resolve?: () => Promise<Target> } = {}): void {
  for (const name of ACTION_NAMES) {
    const { icon, several, run } = ACTIONS[name]
    if (name === without || (target.spots.length > 1 && !several)) continue
    addItem(menu, titleOf(grove.words, name, target), icon, async () => run(grove, await resolve?.() ?? target))
  }
}

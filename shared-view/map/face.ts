import type { BranchCard } from '../../shared-format/contract/reading.ts'
import type { BranchState, Language } from '../../shared-format/model.ts'
import { joined, titleOf, tokensPhrase, turnLabel } from '../../shared-format/render/phrases.ts'
import { stateOf } from '../../shared-format/stats.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import type { Spot } from './spots.ts'

export interface Badge {
  text: string
  kind?: 'accent' | 'success' | 'warning' | 'danger'
  spins?: boolean
}

/** What a card says, on screen and in an exported picture. */
export interface Face {
  title: string
  text: string
  /** The user's own words, which take the place of `text`. */
  note?: string
  meta: string
  badges: Badge[]
}

export function stateBadges(state: BranchState, language: Language): Badge[] {
  if (state === 'completed' || state === 'empty') return []
  const kind = state === 'running' ? 'accent' : state === 'failed' ? 'danger' : 'warning'
  return [{ text: fileWords[language].states[state], kind, spins: state === 'running' }]
}

export function branchBadges(branch: BranchCard, language: Language, current?: string): Badge[] {
  const words = viewWords[language]
  const badges = stateBadges(branch.state, language)
  if (branch.id === current) badges.push({ text: words.current, kind: 'accent' })
  if (branch.mark) badges.push({ text: words.marks[branch.mark.kind], kind: branch.mark.kind === 'kept' ? 'success' : 'danger' })
  if (branch.returns.some(({ source }) => source === branch.id)) badges.push({ text: words.broughtBack, kind: 'success' })
  if (branch.archived) badges.push({ text: fileWords[language].archived })
  return badges
}

/** `withTurns`: the branch's turns have cards of their own, so its card need not quote them. */
export function faceOf(spot: Spot, language: Language, current: string | undefined, withTurns: boolean): Face {
  const words = fileWords[language]
  if (spot.kind === 'tuck') return { title: words.unbranched, text: viewWords[language].conversations(spot.count), meta: '', badges: [] }
  const { branch } = spot
  if (spot.kind === 'turn') {
    const { turn } = spot
    return {
      title: turn.trigger === 'bring-back' && turn.prompts.length === 0 ? viewWords[language].broughtBack : turnLabel(words, turn),
      text: turn.error ?? turn.answer,
      note: branch.turnNotes[turn.turn],
      meta: joined(words.turn(turn.turn), turn.stats.toolCalls > 0 && words.toolCalls(turn.stats.toolCalls)),
      badges: stateBadges(stateOf(turn), language),
    }
  }
  const origin = joined(viewWords[language].kinds[branch.kind], branch.parent && viewWords[language].after(branch.parent.turn))
  return {
    title: titleOf(words, branch),
    text: withTurns ? joined(origin, branch.model) : branch.answer || branch.opening || origin,
    note: (branch.noteIsDefault ? undefined : branch.note) || branch.mark?.reason,
    meta: branch.turnCount === 0 ? words.states.empty : joined(words.turns(branch.turnCount), tokensPhrase(words, branch.stats)),
    badges: branchBadges(branch, language, current),
  }
}

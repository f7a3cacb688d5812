import type { Call } from '../shared-format/contract/index.ts'
import type { Language } from '../shared-format/model.ts'

/** What the view needs from the program that shows it. Keep `call` the same between renders: views share a change stream by it. */
export interface ViewHost {
  call: Call
  language: Language
  openSession(sessionId: string, turn?: number): void
  openFile?(vaultPath: string, anchor?: string): void
  /** Opens the session with `text` in its composer, unsent. Only a host that may call the `prompt` route offers this. */
  compose?(sessionId: string, text: string): void
  notify(message: string): void
  /** Small choices, such as the last view. No conversation text goes here. */
  prefs: { get(key: string): string | undefined; set(key: string, value: string): void }
}

export type ViewName = 'forest' | 'tree' | 'outline' | 'research'

/** What a dialog can be opened for. Nothing happens until the user confirms it there. */
export type Action =
  /** Keeps turns 1 to `turn`, or all of them. `redo` offers to put the next turn's prompt in the composer. */
  | { kind: 'fork'; sessionId: string; turn?: number; redo?: boolean }
  /** With no `turn`, or the newest, it can also continue at the tip. `card` is the canvas card that the answer should grow beside. */
  | { kind: 'ask'; sessionId: string; turn?: number; prompt?: string; card?: string }
  | { kind: 'note'; sessionId: string; turn?: number }
  /** With fewer than two, the dialog offers the other branches of the first one's tree. */
  | { kind: 'compare'; sessionIds: string[] }
  /** The target defaults to the first source's parent. */
  | { kind: 'bring-back'; sourceIds: string[]; targetId?: string }
  | { kind: 'clone' | 'mark' | 'summary' | 'archive' | 'unarchive' | 'delete'; sessionId: string }
  /** Writes deleted vault files again: those of one tree, or all. */
  | { kind: 'regenerate'; sessionId?: string }

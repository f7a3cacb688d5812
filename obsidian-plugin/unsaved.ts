import { type Editor, FileView, type TFile, type View } from 'obsidian'
import { isUnsaved } from './canvas/adapter.ts'
import type { Grove } from './grove.ts'

/** Obsidian's two seconds, and time for the write. */
const SAVE_MS = 3000
/** Obsidian marks a canvas as unsaved only after the input that changed it has been seen here. */
const SETTLE_MS = 500
/** An editor that still differs from its file after this long is no longer showing it. */
const GIVE_UP_MS = 15_000

const sameLines = (a: string, b: string): boolean => a.replace(/^\ufeff|\r/g, '') === b.replace(/^\ufeff|\r/g, '')

/** Returns a way to list the files whose edits are not on disk yet. `onEdit` is called as soon as one may have begun. */
export function watchUnsaved({ app: { workspace, vault }, plugin }: Grove, onEdit: () => void): () => Promise<string[]> {
  const notes = new Map<TFile, { editor: Editor; at: number }>()
  const lastInput = new WeakMap<View, number>()
  let pressed: View | undefined

  const canvases = (): FileView[] => workspace.getLeavesOfType('canvas').flatMap(({ view }) => (view instanceof FileView ? [view] : []))

  plugin.registerEvent(workspace.on('editor-change', (editor, { file }) => {
    if (file) notes.set(file, { editor, at: Date.now() })
    onEdit()
  }))

  // A drag changes nothing until it ends, yet a reload in the middle of it would undo it.
  function onInput(event: Event): void {
    const view = canvases().find(({ containerEl }) => event.composedPath().includes(containerEl))
    const touched = view ?? pressed
    if (event.type !== 'keydown') pressed = event.type === 'pointerdown' ? view : undefined
    if (!touched) return
    lastInput.set(touched, Date.now())
    onEdit()
  }
  function listen(win: Window): void {
    for (const type of ['pointerdown', 'pointerup', 'pointercancel', 'keydown'] as const) plugin.registerDomEvent(win, type, onInput, true)
    // A native menu or another window can swallow the release.
    plugin.registerDomEvent(win, 'pointermove', event => pressed && event.buttons === 0 && onInput(event), true)
  }
  const windows = new Set<Window>([window])
  workspace.iterateAllLeaves(({ view }) => void windows.add(view.containerEl.win))
  windows.forEach(listen)
  plugin.registerEvent(workspace.on('window-open', (_, win) => listen(win)))

  return async () => {
    for (const [file, edit] of notes) {
      const saved = Date.now() - edit.at > GIVE_UP_MS || await vault.cachedRead(file).then(text => sameLines(text, edit.editor.getValue()), () => true)
      if (saved && notes.get(file) === edit) notes.delete(file)
    }
    const busy = canvases().filter(view => {
      const quietMs = Date.now() - (lastInput.get(view) ?? 0)
      return view === pressed || quietMs < SETTLE_MS || (isUnsaved(view) ?? quietMs < SAVE_MS)
    })
    return [...new Set([...notes.keys(), ...busy.flatMap(({ file }) => file ?? [])])].map(({ path }) => path).sort()
  }
}

import type { Editor, Menu, TFile } from 'obsidian'
import type { Grove } from '../grove.ts'
import { addActions, type Target } from './actions.ts'
import { turnAt } from './note-text.ts'
import { toSpot } from './spot.ts'

/** Which of Grove's Markdown files this is, by its own word. */
export function kindOf({ app }: Grove, file: TFile | null): string | undefined {
  const id: unknown = file && app.metadataCache.getFileCache(file)?.frontmatter?.grove_id
  return typeof id === 'string' ? id.split('-')[0] : undefined
}

/** Only the first part of a long note names its session, so the host is asked about the others. */
export async function noteTarget(grove: Grove, file: TFile, turn?: number, selection?: string): Promise<Target> {
  const spot = toSpot(grove.app.metadataCache.getFileCache(file)?.frontmatter?.grove_session, turn)
    ?? toSpot((await grove.connection.call('vault/locate', { path: file.path })).sessionId, turn)
  if (!spot) throw new Error(grove.words.unknownNote)
  return { spots: [spot], selection }
}

export const cursorIn = (editor: Editor): [turn: number | undefined, selection: string] =>
  [turnAt(editor.getValue(), editor.getCursor('from').line), editor.getSelection().trim()]

export function addNoteActions(grove: Grove, menu: Menu, file: TFile, turn?: number, selection?: string, without?: 'read'): void {
  addActions(grove, menu, { spots: [{ sessionId: '', turn }], selection }, { without, resolve: () => noteTarget(grove, file, turn, selection) })
}

export function registerNoteMenus(grove: Grove): void {
  grove.plugin.registerEvent(grove.app.workspace.on('editor-menu', (menu, editor, { file }) => {
    if (file && kindOf(grove, file) === 'note') addNoteActions(grove, menu, file, ...cursorIn(editor), 'read')
  }))
}

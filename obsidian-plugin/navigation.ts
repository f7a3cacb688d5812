import { FileView, type TFile } from 'obsidian'
import type { Grove } from './grove.ts'
import type { Spot } from './actions/spot.ts'

/** Opens a file beside what the user is looking at, or in the tab that has it. Unlike `openLinkText`, it never creates one. */
export async function showFile({ app: { workspace } }: Pick<Grove, 'app'>, file: TFile, subpath?: string): Promise<void> {
  const open = workspace.getLeavesOfType(file.extension === 'canvas' ? 'canvas' : 'markdown')
    .find(({ view }) => view instanceof FileView && view.file === file)
  await (open ?? workspace.getLeaf('tab')).openFile(file, { active: true, eState: subpath ? { subpath } : undefined })
}

export async function showPath(grove: Pick<Grove, 'app' | 'words'>, path: string, anchor?: string): Promise<void> {
  const file = grove.app.vault.getFileByPath(path)
  if (!file) throw new Error(grove.words.noFile(path))
  await showFile(grove, file, anchor && `#${anchor}`)
}

/** The note of a branch, at the turn. The vault is asked first, so that this works with DSH off. */
export async function showNote(grove: Grove, { sessionId, turn }: Spot): Promise<void> {
  const { vault, metadataCache } = grove.app
  if (!grove.connection.link()?.online) {
    const notes = vault.getMarkdownFiles().map(file => ({ file, cache: metadataCache.getFileCache(file) }))
    const first = notes.find(({ cache }) => cache?.frontmatter?.grove_session === sessionId)
    // The parts of a long note differ only in the number at the end of their id.
    const stem = String(first?.cache?.frontmatter?.grove_id).replace(/\d+$/, '')
    const part = turn ? notes.find(({ cache }) => cache?.blocks?.[`turn-${turn}`] && String(cache.frontmatter?.grove_id).startsWith(stem)) : first
    if (first && part) return showFile(grove, part.file, turn ? `#^turn-${turn}` : undefined)
  }
  const { note, anchor } = await grove.connection.call('vault/files', { sessionId, turn })
  if (!note) throw new Error(grove.words.noNote)
  await showPath(grove, note, anchor)
}

/** The address is looked up at each click, so no file has to hold a port. */
export async function showInDsh({ connection }: Pick<Grove, 'connection'>, { sessionId, turn }: Spot): Promise<void> {
  const { address } = await connection.require()
  window.open(`${address.origin}/#grove=${encodeURIComponent(sessionId)}${turn ? `&turn=${turn}` : ''}`)
}

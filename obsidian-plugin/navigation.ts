import { FileView, type TFile } from 'obsidian'
import type { Spot } from './actions/spot.ts'
import type { Grove } from './grove.ts'

/** Opens a file in the tab that has it, or in a new one. Unlike `openLinkText`, it never creates one. */
export async function showFile({ app: { workspace } }: Grove, file: TFile, subpath?: string): Promise<void> {
  const open = workspace.getLeavesOfType(file.extension === 'canvas' ? 'canvas' : 'markdown')
    .find(({ view }) => view instanceof FileView && view.file === file)
  await (open ?? workspace.getLeaf('tab')).openFile(file, { active: true, eState: subpath ? { subpath } : undefined })
}

export async function showPath(grove: Grove, path: string, anchor?: string): Promise<void> {
  const file = grove.app.vault.getFileByPath(path)
  if (!file) throw new Error(grove.words.noFile(path))
  await showFile(grove, file, anchor && `#${anchor}`)
}

/** The part of a branch's note that has the turn, by what the files themselves say. */
async function findNote({ app: { vault, metadataCache } }: Grove, { sessionId, turn }: Spot): Promise<TFile | undefined> {
  const property = (file: TFile, name: string): string => String(metadataCache.getFileCache(file)?.frontmatter?.[name])
  const notes = vault.getMarkdownFiles()
  const first = notes.find(file => property(file, 'grove_session') === sessionId)
  if (!first || !turn) return first
  // The parts of a long note differ only in the number at the end of their id.
  const stemOf = (file: TFile): string => property(file, 'grove_id').replace(/\d+$/, '')
  const stem = stemOf(first)
  for (const part of stem.startsWith('note-') ? notes.filter(file => stemOf(file) === stem) : [first]) {
    if ((await vault.cachedRead(part)).includes(`<!-- grove:turn-${turn} `)) return part
  }
  return undefined
}

/** The note of a branch, at the turn. It works with DSH off too. */
export async function showNote(grove: Grove, spot: Spot): Promise<void> {
  const found = grove.connection.link()?.online ? undefined : await findNote(grove, spot)
  if (found) return showFile(grove, found, spot.turn ? `#^turn-${spot.turn}` : undefined)
  const { note, anchor } = await grove.connection.call('vault/files', spot)
  if (!note) throw new Error(grove.words.noNote)
  await showPath(grove, note, anchor)
}

/** The address is looked up at each click, so no file has to hold a port. */
export async function showInDsh({ connection }: Grove, { sessionId, turn }: Spot): Promise<void> {
  const { address } = await connection.reach()
  window.open(`${address.origin}/#grove=${encodeURIComponent(sessionId)}${turn ? `&turn=${turn}` : ''}`)
}

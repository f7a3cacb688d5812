import { getFrontMatterInfo, parseLinktext, resolveSubpath, type TFile } from 'obsidian'
import { withoutMarkers } from '../actions/note-text.ts'
import { withContext } from '../actions/question.ts'
import type { Grove } from '../grove.ts'
import type { Question } from './board.ts'

const CODE = /(`+)[^]*?\1/g
const WIKILINK = /\[\[([^[\]|\n]+)(?:\|[^\]\n]*)?\]\]/g

/** A note without its properties, or just the heading or block that `subpath` names. */
async function readNote({ app }: Grove, file: TFile | null, subpath: string): Promise<string | undefined> {
  if (file?.extension !== 'md') return undefined
  const text = await app.vault.read(file)
  if (!subpath) return withoutMarkers(text.slice(getFrontMatterInfo(text).contentStart))
  const cache = app.metadataCache.getFileCache(file)
  const part = cache && resolveSubpath(cache, subpath)
  return part ? withoutMarkers(text.slice(part.start.offset, part.end?.offset)) : undefined
}

/** The card's text, then each note or card that points at it or that it links to. Links in those are not followed. */
export async function promptOf(grove: Grove, canvas: TFile, { text, context }: Question): Promise<{ prompt: string; leftOut: string[] }> {
  const { app, words } = grove
  const parts = new Set<string>()
  const leftOut = new Set<string>()

  async function addNote(file: TFile | null, name: string, subpath: string): Promise<void> {
    const note = await readNote(grove, file, subpath)
    if (note === undefined) leftOut.add(name + subpath)
    else parts.add(`${words.fromNote(`${file?.basename}${subpath}`)}\n\n${note}`)
  }

  for (const card of context) {
    const own = card.type === 'link' ? card.url : card.text
    if (typeof card.file === 'string') await addNote(app.vault.getFileByPath(card.file), card.file, typeof card.subpath === 'string' ? card.subpath : '')
    else if (typeof own === 'string' && own.trim()) parts.add(`${words.fromCard}\n\n${own.trim()}`)
  }
  for (const [, link = ''] of text.replace(CODE, '').matchAll(WIKILINK)) {
    const { path, subpath } = parseLinktext(link.trim())
    await addNote(app.metadataCache.getFirstLinkpathDest(path, canvas.path), path, subpath)
  }
  return { prompt: withContext(text, parts), leftOut: [...leftOut] }
}

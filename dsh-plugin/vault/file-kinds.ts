import { posix } from 'node:path'
import type { CanvasPlan } from '../../shared-format/canvas/plan.ts'
import { canvasId, mergeCanvas, planOf } from '../../shared-format/merge/canvas.ts'
import { documentOf, isGroveMarkdown, type MarkdownDocument, markdownId, mergeMarkdown } from '../../shared-format/merge/markdown.ts'
import type { Merged } from '../../shared-format/merge/result.ts'
import { fileId } from '../../shared-format/render/context.ts'
import type { FileWords } from '../../shared-format/words/files.ts'

export type Merge = (disk: string | undefined, base: string | undefined) => Merged

/** How Grove recognises and treats the files with one extension. */
interface FileKind {
  idOf(text: string): string | undefined
  /** For a file at one of Grove's paths that has lost its id. */
  isOurs(text: string, base: string | undefined): boolean
  /** The text that Grove last generated, roughly: enough to tell its links from the user's. */
  generated(base: string): string
  /** The last version again, with a word that its conversation is gone. */
  gone?(id: string, base: string, words: FileWords): Merge
}

export const markdownMerge = (render: () => MarkdownDocument): Merge => (disk, base) => mergeMarkdown(render(), disk, base)

export const canvasMerge = (id: string, plan: (touched: ReadonlySet<string>) => CanvasPlan): Merge => (disk, base) => mergeCanvas(id, plan, disk, base)

/** Obsidian rewrites a Base whenever its view is adjusted, so once it differs from ours it is the user's. */
export const wholeFileMerge = (render: () => string): Merge => (disk, base) => {
  const text = render()
  const isOurs = disk === undefined || disk === base
  return { text: isOurs ? text : disk, base: text, changed: isOurs && disk !== text }
}

const KINDS: Partial<Record<string, FileKind>> = {
  '.md': {
    idOf: markdownId,
    // A power cut may leave a file blank.
    isOurs: text => !/\S/.test(text) || isGroveMarkdown(text),
    generated: base => documentOf(base).blocks.map(({ text }) => text).join('\n') + JSON.stringify(documentOf(base).properties),
    gone: (_, base, words) => markdownMerge(() => {
      const { id, properties, blocks } = documentOf(base)
      const marked = 'grove_state' in properties ? { ...properties, grove_state: 'gone' } : properties
      return { id, properties: marked, blocks: [{ id: 'gone', text: `> [!warning] ${words.gone}` }, ...blocks.filter(block => block.id !== 'gone')] }
    }),
  },
  '.canvas': {
    idOf: canvasId,
    // One that does not parse is for the merge to report.
    isOurs: (text, base) => !/^\s*\{[^]*\}\s*$/.test(text) || (base !== undefined && planOf(base).cards.some(({ id }) => text.includes(id))),
    generated: base => planOf(base).cards.map(({ text }) => text).join('\n'),
    gone: (id, base, words) => canvasMerge(id, () => {
      const { cards, edges } = planOf(base)
      const mark = `\n\n⚠ **${words.goneCard}**`
      return { cards: cards.map((card, n) => (n === 0 ? { ...card, text: card.text.replace(mark, '') + mark } : card)), edges }
    }),
  },
  '.base': {
    idOf: text => (text.includes('grove_session') ? fileId.base : undefined),
    isOurs: (_, base) => base !== undefined,
    generated: base => base,
  },
}

export const kindOf = (path: string): FileKind | undefined => KINDS[posix.extname(path).toLowerCase()]

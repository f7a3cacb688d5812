import { plainLine, promptLine } from '../../../shared-format/safe-text/line.ts'

/** DSH cuts a longer title, and would cut off what makes it distinct. */
const TITLE_BYTES = 80
const PROMPT_COLUMNS = 60

/** A question from Obsidian may link to notes. Their names read better in a title. */
const WIKILINK = /(?<!\S)!?\[\[(?! )(?:[^[\]|\n]{1,200}\|)?([^[\]\n]{1,200})\]\]/g

export const titleFromPrompt = (prompt: string): string => promptLine(prompt.replace(WIKILINK, '$1'), PROMPT_COLUMNS)

export const numbered = (n: number): string => (n === 1 ? '' : ` (${n})`)

/** `base` with the first suffix, counting from 1, that gives a title not yet `taken`. */
export function distinctTitle(base: string, suffixOf: (n: number) => string, taken: ReadonlySet<string>): string {
  for (let n = 1; ; n++) {
    let title: string
    let columns = TITLE_BYTES
    do title = plainLine(base, columns--) + suffixOf(n)
    while (Buffer.byteLength(title) > TITLE_BYTES)
    if (!taken.has(title)) return title
  }
}

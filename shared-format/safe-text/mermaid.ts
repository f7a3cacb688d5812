import { twins, ZERO_WIDTH } from './characters.ts'
import { plainLine } from './line.ts'

// Mermaid reads labels as Markdown and HTML, and 11.4.1 wraps lines in the middle of its own `#NN;` escapes.
const MARKUP = /["`<>&#%$*_~[\]\\:@]|^[-+]|(?<=^\d+)[.)]|(?<=www)\./gi

// Mermaid's private spellings of `&` and `;`.
const ENTITY = /ﬂ(?=°)|¶(?=ß)/g

/** What goes between the quotes of a mindmap's `id["…"]`. Never empty. */
export const mermaidLabel = (text: string, max: number): string =>
  plainLine(text, max).replace(MARKUP, twins).replace(ENTITY, `$&${ZERO_WIDTH}`) || '…'

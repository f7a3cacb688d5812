import { escapeBlockStart, printable, ZERO_WIDTH } from './characters.ts'
import { fenced, spanned } from './code.ts'
import { safeInline } from './inline.ts'
import { plainLine } from './line.ts'
import { inertMaths, mathsLine } from './maths.ts'
import { parseBlocks, TooComplex } from './parse.ts'
import type { Block, Context } from './parse.ts'
import { redact } from './redact.ts'

// Blocks are written anew in their plainest form (closed fences, no lazy lines, no indented code), on which parsers agree.

/** A longer text is shown as one code block. */
export const MAX_MARKDOWN_LENGTH = 500_000
const TOP_HEADING = 3

interface Job { context: Context, breaks: boolean, demotion: number }

const ONE_LINE = { softBreak: ' ', hardBreak: ' ' }

const indent = (text: string, first: string, rest: string): string =>
  text.split('\n').map((line, index) => line ? (index ? rest : first) + line : (index ? rest : first).trimEnd()).join('\n')

function paragraph(source: string, { context, breaks }: Job): string {
  const text = safeInline(source, { softBreak: breaks ? '  \n' : '\n', hardBreak: '  \n' }, context)
  const lines = text.split('\n').filter(line => line.trim()).map(line => line.trim() + (line.endsWith('  ') ? '  ' : ''))
  return lines.map(escapeBlockStart).join('\n').trimEnd() || ZERO_WIDTH
}

function table(source: string, { context }: Job): string {
  const rows = source.split('\n').map(line => line.trim().replace(/^\||(?<!\\)\|$/g, '').split(/(?<!\\)\|/))
  const columns = rows[1]?.length ?? 1
  const cell = (padded: string): string => {
    const text = padded.trim()
    const safe = safeInline(text.replaceAll('\\|', '|'), { ...ONE_LINE, cell: true }, context)
    // Parsers disagree on whether `\\|` ends a cell.
    return padded.replace(text, () => safe.replace(/\\(?=\|)/g, `\\${ZERO_WIDTH}`).replaceAll('|', '\\|')).replace(/\\$/, '\\ ')
  }
  return rows.map((cells, index) => {
    // A table hides cells past its last column, so they join that column.
    const kept = cells.length > columns ? [...cells.slice(0, columns - 1), cells.slice(columns - 1).join('|')] : cells
    return `|${(index === 1 ? cells : kept.map(cell)).join('|')}|`
  }).join('\n')
}

/** Whether `next` may follow `previous` in a list item with no blank line between them. */
const mayTouch = (previous: Block, next: Block): boolean =>
  previous.token.type === 'fence' || ['fence', 'code_block'].includes(next.token.type) || (previous.token.type === 'paragraph_open' &&
    (next.token.type === 'bullet_list_open' || (next.token.type === 'ordered_list_open' && next.token.attrGet('start') === null)))

function list(items: Block[], job: Job): string {
  const tight = items.every(({ children }) => children.every((child, index) => {
    const previous = children[index - 1]
    return (child.token.type !== 'paragraph_open' || child.token.hidden) && (!previous || mayTouch(previous, child))
  }))
  const gap = tight ? '\n' : '\n\n'
  return items.map(({ token, children }) => {
    const marker = `${token.info}${token.markup} `
    // A bare `-` would underline the line above it.
    return indent(children.map(child => write(child, job)).join(gap) || ZERO_WIDTH, marker, ' '.repeat(marker.length))
  }).join(gap)
}

function maths(source: string, opener: string): string {
  const tex = inertMaths(source)
  if (!tex) return fenced(source, 'latex')
  return opener === '$$' ? `$$${tex}$$` : ['$$', ...tex.split('\n').map(mathsLine), '$$'].join('\n')
}

const headingLevel = ({ token }: Block): number => token.type === 'heading_open' ? Number(token.tag[1]) : Infinity
const topLevel = (blocks: Block[]): number =>
  blocks.reduce((top, block) => Math.min(top, headingLevel(block), topLevel(block.children)), TOP_HEADING)

function write(block: Block, job: Job): string {
  const { token, children } = block
  const source = children[0]?.token.content ?? token.content
  switch (token.type) {
    case 'heading_open': {
      const title = safeInline(source, ONE_LINE, job.context).trim()
      return `${'#'.repeat(Math.min(6, headingLevel(block) + job.demotion))} ${title}`.trimEnd()
    }
    case 'blockquote_open': return indent(children.map(child => write(child, job)).join('\n\n'), '> ', '> ')
    case 'bullet_list_open':
    case 'ordered_list_open': return list(children, job)
    case 'fence':
    case 'code_block': return fenced(source, token.info)
    // At the very start, `---` would open properties; after a bullet, it would swallow the bullet.
    case 'hr': return token.level === 0 && token.map?.[0] ? '---' : '___'
    case 'table': return table(source, job)
    case 'maths': return maths(source, token.markup)
    // Its links are written out in full, so a definition can be plain text and reach no other turn.
    case 'reference': return paragraph(`\\${source.trim()}`, job)
    default: return paragraph(source, job)
  }
}

/** A prompt or answer as Markdown that does nothing but show itself under a level-2 heading. `breaks` keeps every line break. */
export function safeMarkdown(text: string, options: { breaks?: boolean } = {}): string {
  const clean = redact(printable(text))
  if (!clean.trim()) return ''
  if (clean.length > MAX_MARKDOWN_LENGTH) return fenced(clean, 'text')
  const context = { budget: 100_000 + clean.length * 3 }
  try {
    const blocks = parseBlocks(clean.slice(clean.lastIndexOf('\n', clean.search(/\S/)) + 1), context)
    const job = { context, breaks: options.breaks ?? false, demotion: TOP_HEADING - topLevel(blocks) }
    return blocks.map(block => write(block, job)).join('\n\n')
  } catch (error) {
    if (error instanceof TooComplex) return fenced(clean, 'text')
    throw error
  }
}

/** Tool arguments or output as a closed code block. */
export const codeBlock = (text: string, language = ''): string => fenced(redact(printable(text)), plainLine(language, 40))

/** A path or name as a code span of at most `max` columns, or nothing for a blank text. In a table, escape its `|` as well. */
export function codeSpan(text: string, max: number): string {
  const line = plainLine(text, max)
  return line && spanned(line)
}

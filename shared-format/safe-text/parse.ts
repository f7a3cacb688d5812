import markdownIt from 'markdown-it'
import type { Env, StateBlock, Token } from 'markdown-it'
import { onFirstUse } from '../first-use.ts'
import { blockMaths, inlineMaths } from './maths.ts'

export interface Block { token: Token, children: Block[] }

/** One text's link definitions, and the work that may still be spent on it. */
export type Context = Env & { budget: number }

export class TooComplex extends Error {}

const MAX_DEPTH = 40

export function spend(context: Context, work: number): void {
  context.budget -= work
  if (context.budget < 0) throw new TooComplex()
}

export const isWebUrl = (url: string): boolean => /^https?:\/\/[^\s/]/i.test(url)

type BlockRule = (state: StateBlock, start: number, end: number, silent: boolean) => boolean

/** Makes a rule yield one token that holds its source lines, as its own tokens leave some of the text out. */
function keepingSource(name: string): BlockRule {
  const [rule] = markdownIt('zero').enable(name).block.ruler.getRules('') as [BlockRule]
  return (state, start, end, silent) => {
    const count = state.tokens.length
    if (!rule(state, start, end, silent)) return false
    if (silent) return true
    spend(state.env as Context, state.tokens.splice(count).length)
    state.push(name, '', 0).content = state.getLines(start, state.line, state.blkIndent, false)
    return true
  }
}

// HTML is off in both parsers, so it arrives as text and is escaped like any other.
const blockParser = onFirstUse(() => {
  const parser = markdownIt({ maxNesting: MAX_DEPTH * 2 })
  // `[error]: timeout` is a line of text, not the definition of a link.
  parser.validateLink = isWebUrl
  parser.normalizeLink = url => url
  const { ruler } = parser.block
  const interrupts = { alt: ['paragraph', 'reference', 'blockquote', 'list'] }
  ruler.at('table', keepingSource('table'), { alt: ['paragraph', 'reference'] })
  ruler.at('reference', keepingSource('reference'), { alt: [] })
  ruler.before('table', 'maths', blockMaths, interrupts)
  // The parser drops what is nested too deep, and reads some runs of quotes over and over.
  ruler.before('maths', 'limits', state => {
    spend(state.env as Context, state.level > MAX_DEPTH ? Infinity : 1)
    return false
  }, interrupts)
  return parser
})

// Emphasis is left in the text just as it was written: it is harmless, and Obsidian reads it more freely around CJK.
const inlineParser = onFirstUse(() => {
  const parser = markdownIt({ maxNesting: 10 }).disable(['emphasis', 'strikethrough'])
  parser.validateLink = () => true
  parser.normalizeLink = parser.normalizeLinkText = url => url
  parser.inline.ruler.before('escape', 'maths', inlineMaths)
  parser.inline.ruler.before('autolink', 'br', (state, silent) => {
    const tag = state.src[state.pos] === '<' && /^<br ?\/?>/i.exec(state.src.slice(state.pos, Math.min(state.posMax, state.pos + 6)))
    if (!tag) return false
    if (!silent) state.push('br', '', 0).content = tag[0]
    state.pos += tag[0].length
    return true
  })
  return parser
})

export function parseBlocks(text: string, context: Context): Block[] {
  const tokens: Token[] = []
  blockParser().block.parse(text, blockParser(), context, tokens)
  const root: Block[] = []
  const open = [root]
  for (const token of tokens) {
    const children: Block[] = []
    if (token.nesting < 0) open.pop()
    else open.at(-1)?.push({ token, children })
    if (token.nesting > 0) open.push(children)
  }
  return root
}

export function parseInline(text: string, context: Context): Token[] {
  const tokens: Token[] = []
  inlineParser().inline.parse(text, inlineParser(), context, tokens)
  return tokens
}

// Judges Markdown by parsing it with everything switched on, and by looking for the syntax that only Obsidian and its plugins read.
import markdownIt from 'markdown-it'
import awkward from './awkward-text.json'

export const parser = markdownIt({ html: true, linkify: true })
parser.validateLink = () => true

export function example(name) {
  const found = awkward.find(entry => entry.name === name)
  if (!found) throw new Error(`No example named ${name}`)
  return found
}

const RUN_FENCE = /^(?:dataview|query|base|mermaid|tasks|math|ad-|run-|button)/i
const OBSIDIAN_SYNTAX = {
  'wikilink or footnote': /\[[[^]|\^\[/,
  'tag': /(?:^|[\s*_~(>])#[^\s#]/m,
  'task or callout': /^[\s>]*(?:(?:[-+*]|\d+[.)]) +)+\[.\](?!\()|^[\s>*+\d.)-]*\[!/m,
  'comment': /%%|<!--/,
  'block id': /(?:^|\s)\^[\w-]+ *$/m,
  'inline field': /::/,
}

/** The names of everything in `markdown` that would act in a vault. */
export function faults(markdown) {
  const found = []
  if (/<%|(<!--|%%) grove:|\r/.test(markdown)) found.push('Templater command, marker or CR')
  if (/^\s*---/.test(markdown)) found.push('properties')
  const env = {}
  const tokens = parser.parse(markdown, env)
  if (Object.keys(env.references ?? {}).length) found.push('definition')
  for (const token of tokens.flatMap(block => [block, ...block.children ?? []])) {
    if (['image', 'html_block', 'html_inline'].includes(token.type) && token.content !== '<br>') found.push(token.type)
    if (token.type === 'heading_open' && token.tag < 'h3') found.push('high heading')
    if (token.type === 'fence' && RUN_FENCE.test(token.info)) found.push('fence that runs')
    if (/^(?:fence|code)/.test(token.type) && /^\$?=/.test(token.content.trim())) found.push('inline query')
    if (token.type === 'text' && token.content.includes('<%')) found.push('Templater command')
    if (token.type === 'link_open' && !(token.markup === 'linkify' ? /^(?:https?:|mailto:|\/\/)/i : /^https?:\/\//i).test(token.attrGet('href'))) {
      found.push('link')
    }
    if (token.type !== 'inline') continue
    const prose = token.content.replace(/\\[!-/:-@[-`{-~]|(`+)(?!`).*?(?<!`)\1(?!`)/g, '§')
    for (const [name, syntax] of Object.entries(OBSIDIAN_SYNTAX)) if (syntax.test(prose)) found.push(name)
    if (/^\[.\](?!\()/.test(prose)) found.push('task')
    if (prose.replace(/\$\$[^$]+\$\$|\$[^$]+\$/g, '').includes('$')) found.push('open maths')
  }
  const following = parser.parse(`${markdown}\n\n## next`, {}).at(-3)
  if (following?.tag !== 'h2' || following.level !== 0) found.push('swallows the next turn')
  return found
}

/** What a reader sees, with white space folded. */
export const visible = markdown => parser.utils.unescapeAll(parser.render(markdown).replace(/<[^>]*>/g, '').replaceAll('\\', '\\\\'))
  .replaceAll('\u200b', '').replace(/\s+/g, ' ').trim()

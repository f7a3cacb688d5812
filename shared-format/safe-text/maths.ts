import type { StateBlock, StateInline } from 'markdown-it'
import { BLOCK_START } from './characters.ts'

// Commands that link, load, style the page, or define something for every later formula in the app.
const ACTIVE = new RegExp('\\\\(?:' + (
  'href url require autoload includegraphics style class cssId data html[A-Za-z]* bbox enclose unicode mmlToken toggle setOptions ' +
  'csname [gex]?def let (?:re)?new(?:command|environment|tagform) providecommand Declare[A-Za-z]* definecolor Newextarrow'
).replaceAll(' ', '|') + ')(?![A-Za-z])|url\\s*\\(|:\\/\\/|[`$]|%%|(?<![\\\\{])#|(?<!\\\\)\\\\$|\\\\(?:color|textcolor|f?colorbox)[^}]{0,80}[;:]')

/** TeX that draws the same, and is harmless even to a parser that takes it for Markdown. Undefined if there is no such TeX. */
export function inertMaths(tex: string): string | undefined {
  if (ACTIVE.test(tex)) return undefined
  return tex.replace(/<(?=\\?[%!?/]|[A-Za-z])|\[(?=[[^])|\^(?=\[)|:(?=:)|&(?=#?\w+;)/g, '$& ').replace(/\](?=[(:])|!(?=\[)/g, '$&{}')
    .replace(/(?<!\S)\^(?=[\w-]+$)/gm, '^ ')
}

/** Keeps a line of a formula from starting a list, heading, callout or task. */
export const mathsLine = (line: string): string => BLOCK_START.test(line) || line.startsWith('[') ? `{}${line}` : line

// Models write `\(…\)` and `\[…\]` as often as dollars, but Obsidian draws only dollars.
const INLINE = /\$\$((?:[^$\\]|\\[^])+)\$\$|\$(?!\s)((?:[^$\\\n`]|\\[^$\n])+)(?<!\s)\$(?![A-Za-z\d{(])|(?<![\w/])\\\(((?:[^\\$`]|\\[^()])+)\\\)/y
const MAX_INLINE = 2000

export function inlineMaths(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state
  if (src[pos] !== '$' && !src.startsWith('\\(', pos)) return false
  const from = Math.max(0, pos - 1)
  INLINE.lastIndex = pos - from
  const match = INLINE.exec(src.slice(from, Math.min(state.posMax, pos + MAX_INLINE)))
  const tex = (match?.[1] ?? match?.[2] ?? match?.[3])?.replace(/\s+/g, ' ').trim()
  if (!match || !tex) return false
  if (!silent) Object.assign(state.push('maths', '', 0), { content: tex, markup: match[0].replaceAll('\n', ' ') })
  state.pos += match[0].length
  return true
}

export function blockMaths(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const lineAt = (line: number): string => state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]).trim()
  const indentAt = (line: number): number => (state.sCount[line] ?? 0) - state.blkIndent
  const first = lineAt(start)
  const opener = first.slice(0, 2)
  if ((opener !== '$$' && opener !== '\\[') || indentAt(start) > 3) return false
  const closer = opener === '$$' ? '$$' : '\\]'
  const lines = [first.slice(2)]
  for (let line = start + 1; !lines.at(-1)?.includes(closer); line++) {
    const text = lineAt(line)
    if (line >= end || !text || indentAt(line) < 0 || text.startsWith('```') || (opener !== closer && text.startsWith(opener))) return false
    lines.push(text)
  }
  const body = lines.join('\n')
  const tex = body.slice(0, -2).trim()
  // `\[1\]` is a pair of escaped brackets.
  if (body.indexOf(closer) !== body.length - 2 || !tex || (opener !== closer && !/^\s|^[^\]]*(?:[=^_]|\\[a-z])/.test(body))) return false
  if (opener !== closer && /\\\[|\]\(/.test(tex.replaceAll('\\\\', ''))) return false
  if (silent) return true
  Object.assign(state.push('maths', '', 0), { content: tex, markup: lines.length > 1 ? '$$\n' : '$$' })
  state.line = start + lines.length
  return true
}

// The common marks of an answer, and no more: a conforming parser would add 40 KB to DSH's page. What is not matched stays as written.
import { memo, type ReactNode } from 'react'

const INLINE = /(?<![\\`])(`{1,2})([^`].{0,500}?)\1(?!`)|(?<![\\\w*])(\*{1,2})(?![\s*])(.{1,500}?)(?<![\s*\\])\3(?![\w*])|!?\[([^[\]]+)\]\(((?:https?:|\.?\/)[^\s()]{1,500})\)/g
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/
const TABLE_RULE = /^ *\|(?: *:?-+:? *\|)+ *$/
const LINE = /^( *)(#{1,6} +|> ?|[-*+] +|\d{1,9}[.)] +)?([^]*)/

/** A link or picture shows its address as text, so nothing loads. */
function inline(text: string): ReactNode[] {
  const parts: ReactNode[] = []
  let end = 0
  for (const { 0: whole, 2: code, 3: stars, 4: stressed, 5: label = '', 6: address, index } of text.matchAll(INLINE)) {
    const Stress = stars === '**' ? 'strong' : 'em'
    parts.push(text.slice(end, index), code ? <code key={index}>{code}</code>
      : stressed ? <Stress key={index}>{inline(stressed)}</Stress>
      : <span key={index}>{inline(label)} <span className="grove-muted">({address})</span></span>)
    end = index + whole.length
  }
  return [...parts, text.slice(end)]
}

function Table({ rows }: { rows: string[] }): ReactNode {
  const cells = (row: string): string[] => row.trim().replace(/^\||(?<!\\)\|$/g, '').split(/(?<!\\)\|/).map(cell => cell.trim().replaceAll('\\|', '|'))
  const body = rows.map((row, at) => {
    const Cell = at === 0 ? 'th' : 'td'
    return <tr key={at}>{cells(row).map((cell, column) => <Cell key={column}>{inline(cell)}</Cell>)}</tr>
  })
  return <table><tbody>{body}</tbody></table>
}

function Line({ line }: { line: string }): ReactNode {
  const [, indent = '', mark = '', text = ''] = LINE.exec(line) ?? []
  if (/^-{3,}$/.test(line)) return <hr />
  if (mark.startsWith('#')) return <p><strong>{inline(text)}</strong></p>
  if (mark.startsWith('>')) return <blockquote>{inline(text)}</blockquote>
  return <p style={{ marginLeft: Math.min(indent.length, 12) * 7 }}>{mark && <span>{mark.trim().replace(/[-*+]/, '•')}</span>}<span>{inline(text)}</span></p>
}

/** A model's Markdown. What the user wrote is not passed through this. */
export const Prose = memo(function Prose({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split(/\r?\n/)
  const blocks: ReactNode[] = []
  for (let at = 0; at < lines.length; at++) {
    const [key, line = ''] = [at, lines[at]]
    const fence = FENCE.exec(line)?.[1]
    const takeWhile = (belongs: (next: string) => boolean): string[] => {
      const start = at + 1
      while (at + 1 < lines.length && belongs(lines[at + 1] ?? '')) at++
      return lines.slice(start, at + 1)
    }
    if (fence) {
      const code = takeWhile(next => !next.trim().startsWith(fence) || /[^`~]/.test(next.trim()))
      blocks.push(<pre key={key} className="grove-code" tabIndex={0}>{code.join('\n')}</pre>)
      at++
    } else if (line.includes('|') && TABLE_RULE.test(lines[at + 1] ?? '')) {
      blocks.push(<Table key={key} rows={[line, ...takeWhile(next => next.trimStart().startsWith('|')).slice(1)]} />)
    } else blocks.push(<Line key={key} line={line} />)
  }
  return <div className="grove-prose">{blocks}</div>
})

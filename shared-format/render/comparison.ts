import type { ComparedBranch } from '../contract/reading.ts'
import type { Language } from '../model.ts'
import { safeLine } from '../safe-text/line.ts'
import { codeSpan, safeMarkdown } from '../safe-text/markdown.ts'
import { fileWords } from '../words/files.ts'
import { readingWords } from '../words/reading.ts'
import { cachePercent, dateAndTime, duration, joined, paragraphs, titleOf, tokenCount } from './phrases.ts'

export interface Comparison {
  branches: ComparedBranch[]
  /** Changed by more than one of them. */
  sharedFiles: string[]
}

/** A note with the figures side by side, then a section for each branch. `linkTo` gives a link to a branch's own note, if it has one. */
export function renderComparison({ branches, sharedFiles }: Comparison, language: Language, at: number, linkTo: (sessionId: string) => string | undefined): string {
  const words = { ...fileWords[language], own: readingWords[language] }
  const row = (label: string, cell: (branch: ComparedBranch) => string | number): string => `| ${[label, ...branches.map(cell)].join(' | ')} |`
  const list = (heading: string, lines: string[]): string | false => lines.length > 0 && paragraphs(`**${heading}**`, lines.map(line => `- ${line}`).join('\n'))

  const table = [
    row('', branch => safeLine(titleOf(words, branch), 60)),
    row('---', () => '---'),
    row(words.columns.turns, ({ turns }) => turns),
    row(words.own.steps, ({ stats }) => stats.steps),
    row(words.own.toolCalls, ({ stats }) => stats.toolCalls),
    row(words.columns.tokens, ({ stats }) => tokenCount(stats)),
    row(words.own.cached, ({ stats }) => `${cachePercent(stats)}%`),
    row(words.own.time, ({ stats }) => duration(stats.durationMs) || '–'),
    row(words.columns.model, ({ model }) => safeLine(model ?? '–')),
    row(words.filesChanged, ({ files }) => files.length),
  ]
  const sections = branches.map(branch => paragraphs(
    `## ${safeLine(titleOf(words, branch))}`,
    linkTo(branch.sessionId),
    list(words.own.questions, branch.questions.map(question => safeLine(question))),
    list(words.filesChanged, branch.files.map(path => `${codeSpan(path, 200)}${sharedFiles.includes(path) ? ' ⚠' : ''}`)),
    branch.conclusion && paragraphs(`**${words.own.conclusion}**`, safeMarkdown(branch.conclusion)),
  ))
  const warning = sharedFiles.length > 0 && words.sameFileWarning
  return `${paragraphs(`# ${words.own.comparison}`, joined(dateAndTime(at), words.own.ownOnly), table.join('\n'), warning, ...sections)}\n`
}

import { plainLine } from './line.ts'
import { redact } from './redact.ts'

export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1)
  return `${fence}${language}\n${redact(text)}\n${fence}`
}

export const codeSpan = (text: string, max: number): string => '`' + plainLine(text, max).replaceAll('`', "'") + '`'

export function safeMarkdown(text: string, options: { breaks?: boolean } = {}): string {
  const escaped = redact(text).trim().replace(/[<#%[`]/g, '\\$&')
  return options.breaks ? escaped.replaceAll('\n', '  \n') : escaped
}

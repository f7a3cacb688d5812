import { clip } from './redact.ts'

export const displayWidth = (text: string): number => text.length + (text.match(/[\u2e80-\ud7a3\uff01-\uff60]/g)?.length ?? 0)
export const plainLine = (text: string, max: number): string => clip(text.replace(/\s+/g, ' ').trim(), max)
export const excerpt = (markdown: string, max: number): string => plainLine(markdown.replace(/```\w*|\*\*|^#+ /gm, ''), max)
export const safeLine = (text: string, max = 2000): string =>
  plainLine(text, max).replace(/[\\`*_[\]<>#$%|~=^&]/g, '\\$&')
export const linkAlias = (text: string, max: number): string => plainLine(text, max).replace(/[[\]|<%]/g, ' ')
export const propertyText = (text: string): string => plainLine(text, 2000).replace(/<(?=%)|\[(?=\[)/g, '$&\u200b')

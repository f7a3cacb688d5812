import { plainLine } from './line.ts'

export function mermaidLabel(text: string, max: number): string {
  const twin = (char: string): string => String.fromCharCode(char.charCodeAt(0) + 0xfee0)
  return plainLine(text, max).replace(/["`<>&#%$*_~[\]\\:@]|^[-+]|(?<=^\d+)[.)]|(?<=www)\./gi, twin) || '…'
}

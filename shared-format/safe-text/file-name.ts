import { plainLine } from './line.ts'

export function fileName(title: string, fallback: string): string {
  return plainLine(title, 40).normalize('NFC').replace(/[*"\\/<>:|?#^[\]%]/g, '-').replace(/^[. ]+|[. ]+$/g, '') || fallback
}

export const nameKey = (path: string): string => path.normalize('NFD').toUpperCase().toLowerCase().normalize('NFC')

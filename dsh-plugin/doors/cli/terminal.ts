import type { Status } from '../../../shared-format/status.ts'
import { cliWords } from '../../../shared-format/words/cli.ts'
import { onNewProblems, systemLanguage } from '../../problems.ts'

const PROGRESS_EVERY_MS = process.stderr.isTTY ? 200 : 2000

export const words = cliWords[systemLanguage()]

/** Paths and causes can hold anything, escape sequences included. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, '�')

export const say = (text: string): void => console.log(printable(text))

export const complain = (text: string): void => console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}dsh-grove: ${printable(text)}`)

/** Returns a listener that shows progress once the work has proved long, and each problem once. */
export function reporter(): (status: Pick<Status, 'progress' | 'problems'>) => void {
  const tellProblems = onNewProblems(({ message }) => complain(message))
  let shownAt = Date.now()
  return status => {
    tellProblems(status)
    if (!status.progress) return void (process.stderr.isTTY && process.stderr.write('\r\x1b[K'))
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return
    shownAt = Date.now()
    const line = words.reading(status.progress.done, status.progress.total)
    process.stderr.write(process.stderr.isTTY ? `\r${line}` : `${line}\n`)
  }
}

import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { createFold, type Fold, startState } from './fold.ts'
import type { FoldState } from './fold-state.ts'
import { type Header, parseHeader, requireKnownFormat } from './header.ts'
import { type Position, readFirstRow, readRows } from './rows.ts'

const MAX_LOG_BYTES = 2 * 2 ** 30 - 1
const HEADER_BYTES = 16 * 1024
const SEAM_BYTES = 32

/** Where a read of a file stopped. */
export interface FileCursor extends Position {
  /** The bytes just before `offset`. If they are still there, the file has only grown. */
  seam: string
}

const isCompressed = (path: string): boolean => /\.zstd?$/i.test(path)

function readRange(path: string, start: number, most = Infinity): Buffer {
  const file = openSync(path, 'r')
  try {
    const length = Math.min(Math.max(0, fstatSync(file).size - start), most)
    if (length > MAX_LOG_BYTES) throw new Error('the log is larger than the limit of 2 GiB')
    const bytes = Buffer.allocUnsafe(length)
    return bytes.subarray(0, readSync(file, bytes, 0, length, start))
  } finally {
    closeSync(file)
  }
}

/** The header, where it is at hand in the first few kilobytes, as it is in a log that DSH wrote. */
export function peekHeader(path: string): Header | undefined {
  try {
    return parseHeader(readFirstRow(readRange(path, 0, HEADER_BYTES), isCompressed(path)))
  } catch {
    // The full read reports what is wrong.
    return undefined
  }
}

/** Folds what the file has gained since `resume`; all of it, if there is none or the file was replaced. */
export function foldFile(path: string, resume?: { cursor: FileCursor; state: FoldState }): { fold: Fold; cursor: FileCursor } {
  const from = resume?.cursor ?? { offset: 0, line: 0, seam: '' }
  const seamBytes = Math.min(from.offset, SEAM_BYTES)
  const bytes = readRange(path, from.offset - seamBytes)
  if (bytes.toString('hex', 0, seamBytes) !== from.seam) return foldFile(path)

  let fold = resume && createFold(resume.state)
  const position = readRows(bytes.subarray(seamBytes), isCompressed(path), from, (row, line) => {
    if (fold) return fold.add(row, line)
    const header = parseHeader(row)
    requireKnownFormat(header)
    fold = createFold(startState(header))
  })
  if (!fold) throw new Error('it is not a DSH session log: it has no session header')
  const end = seamBytes + position.offset - from.offset
  return { fold, cursor: { ...position, seam: bytes.toString('hex', Math.max(0, end - SEAM_BYTES), end) } }
}

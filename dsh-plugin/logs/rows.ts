import { decompress } from './frames.ts'
import { isUnread, lacksOnlyBulk, withoutBulk } from './unread.ts'

const NEWLINE = 0x0a

/** How far a log has been read. */
export interface Position {
  offset: number
  line: number
}

export type OnRow = (row: unknown, line: number) => void

const utf8 = new TextDecoder()

/**
 * Parses the rows of `bytes`, which start at `from`, and returns the position after the last whole one.
 * A torn end is normal: DSH may be writing, or was killed. A row keeps the fields that no tree needs only if asked to.
 */
export function readRows(bytes: Buffer, compressed: boolean, from: Position, onRow: OnRow, keepBulk = false): Position {
  let { line } = from
  let read = 0
  let rest: Buffer = Buffer.alloc(0)
  for (const batch of compressed ? decompress(bytes) : [{ text: bytes, end: bytes.length }]) {
    const text = rest.length === 0 ? batch.text : Buffer.concat([rest, batch.text])
    let start = 0
    for (let end; (end = text.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      line++
      if (isUnread(text, start)) continue
      const whole = text.subarray(start, end)
      const json = keepBulk ? undefined : withoutBulk(whole)
      const short = json && parse(json)
      const row = lacksOnlyBulk(short) ? short : parse(utf8.decode(whole))
      if (row !== undefined) onRow(row, line)
      else if (utf8.decode(whole).trim() !== '') throw new Error(`the log is corrupt: line ${line} is not JSON`)
    }
    rest = text.subarray(start)
    read = batch.end
  }
  const last = rest.length === 0 ? undefined : parse(utf8.decode(rest))
  if (last !== undefined) onRow(last, line + 1)
  else if (!compressed) read -= rest.length
  return { offset: from.offset + read, line }
}

/** The first row alone, from the start of a log. */
export function readFirstRow(bytes: Buffer, compressed: boolean): unknown {
  const [first] = compressed ? decompress(bytes, 1) : [{ text: bytes }]
  return first && parse(utf8.decode(first.text).split('\n', 1)[0] ?? '')
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

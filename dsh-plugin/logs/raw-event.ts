import { type FileHandle, open } from 'node:fs/promises'
import { loadDecoder } from './frames.ts'
import { type Position, readRows } from './rows.ts'

const WINDOW_BYTES = 128 * 1024
const LOGS_KEPT = 16

/** A place to start reading at, and the highest `seq` before it. */
interface Mark extends Position {
  seq: number
}

const START: Mark = { offset: 0, line: 0, seq: -1 }

async function find(file: FileHandle, compressed: boolean, marks: Mark[], wanted: number): Promise<unknown> {
  let from = marks.findLast(({ seq }) => seq < wanted) ?? START
  for (let size = WINDOW_BYTES; from.seq < wanted;) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, from.offset)
    let { seq } = from
    let found: unknown
    const position = readRows(buffer.subarray(0, bytesRead), compressed, from, (row, line) => {
      seq = (row as { seq?: number }).seq ?? line - 2
      if (seq === wanted) found = row
    }, true)
    if (found !== undefined || bytesRead < size) return found
    // One write can be larger than the window.
    size = position.offset === from.offset ? size * 4 : WINDOW_BYTES
    if (position.offset > from.offset) from = { ...position, seq }
    if (from.offset > (marks.at(-1) ?? START).offset) marks.push(from)
  }
  return undefined
}

/** Reads single events from log files. It remembers its way through the last few, so that only a first look reads from the start. */
export function rawEventReader(): (path: string, seq: number) => Promise<unknown> {
  const known = new Map<string, Mark[]>()
  return async (path, seq) => {
    await loadDecoder()
    const file = await open(path)
    try {
      const { ino, birthtimeMs, size } = await file.stat()
      const key = `${ino} ${birthtimeMs} ${path}`
      const marks = known.get(key)?.filter(({ offset }) => offset <= size) ?? []
      known.delete(key)
      known.set(key, marks)
      for (const old of [...known.keys()].slice(0, -LOGS_KEPT)) known.delete(old)
      return await find(file, path.endsWith('.zstd'), marks, seq)
    } finally {
      await file.close()
    }
  }
}

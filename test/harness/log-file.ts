import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'

export type Dialect = 'v0' | 'v4'

/** Where DSH keeps a session's log. */
export function logPath(home: string, { id, cwd }: { id: string, cwd: string }, dialect: Dialect = 'v0', zstd = true): string {
  const escape = (text: string): string =>
    text.replace(/[^\w.-]/g, unit => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`)
  const project = escape(cwd.replace(/[/\\:]+/g, '-').replace(/^-+/, '')) || 'root'
  const name = `session${dialect === 'v4' ? '.v4' : ''}.jsonl${zstd ? '.zstd' : ''}`
  return join(home, 'sessions', `--${project.slice(0, 251)}--`, escape(id), name)
}

/** One write batch as DSH stores it: whole lines, in a checksummed frame of their own. */
export function encodeBatch(rows: object[], zstd = true): Buffer {
  const lines = Buffer.from(rows.map(row => `${JSON.stringify(row)}\n`).join(''))
  // The copy lets go of zlib's much larger output buffer.
  return zstd ? Buffer.from(zstdCompressSync(lines, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })) : lines
}

/** The rows of each frame of a compressed log, by the plainest means and with none of Grove's code. */
export function readBatches<Row = Record<string, unknown>>(path: string): Row[][] {
  const bytes = readFileSync(path)
  const batches: Row[][] = []
  for (let offset = 0; offset < bytes.length;) {
    // Node decodes only the first frame, and with `info` says how many bytes that took.
    const frame = zstdDecompressSync(bytes.subarray(offset), { info: true }) as unknown as { buffer: Buffer, engine: { bytesWritten: number } }
    batches.push(frame.buffer.toString().split('\n').slice(0, -1).map(line => JSON.parse(line) as Row))
    offset += frame.engine.bytesWritten
  }
  return batches
}

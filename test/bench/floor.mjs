// The plain way to read a log, as a process of its own: decompress each frame and parse each row.
import { readFileSync } from 'node:fs'
import { zstdDecompressSync } from 'node:zlib'

const bytes = readFileSync(process.argv[2])
const rows = []
for (let offset = 0; offset < bytes.length;) {
  const { buffer, engine } = zstdDecompressSync(bytes.subarray(offset), { info: true })
  for (const line of buffer.toString().split('\n')) if (line) rows.push(JSON.parse(line))
  offset += engine.bytesWritten
}
console.log(rows.length)

import { ZSTDDecoder } from 'zstddec'
import { onFirstUse } from '../../shared-format/first-use.ts'

const MAGIC = 0xfd2fb528
const BLOCK_BYTES = 128 * 1024
const BATCH_BYTES = 256 * 1024
const MAX_FRAME_BYTES = 2 ** 30

const decoder = onFirstUse(() => new ZSTDDecoder())

/** To be awaited before `decompress`. */
export const loadDecoder = (): Promise<void> => decoder().init()

interface Frame {
  end: number
  /** No less than the frame's size once decompressed. */
  room: number
}

/** The extent of the zstd frame at `start` (RFC 8878, section 3.1), or nothing if the bytes end inside it. */
function frameAt(bytes: Buffer, start: number): Frame | undefined {
  if (start + 6 > bytes.length) return undefined
  if (bytes.readUInt32LE(start) !== MAGIC) throw new Error('the log is corrupt: a zstd frame is damaged or missing')
  const descriptor = bytes.readUInt8(start + 4)
  const singleSegment = (descriptor >> 5) & 1
  const sizeBytes = descriptor >> 6 === 0 ? singleSegment : 1 << (descriptor >> 6)
  const sizeAt = start + 6 - singleSegment + ((1 << (descriptor & 3)) >> 1)
  let end = sizeAt + sizeBytes
  let blocks = 0
  for (let last = false; !last; blocks++) {
    if (end + 3 > bytes.length) return undefined
    const header = bytes.readUIntLE(end, 3)
    if (header >>> 3 > BLOCK_BYTES) throw new Error('the log is corrupt: a zstd block has an impossible size')
    const isRun = ((header >> 1) & 3) === 1
    end += 3 + (isRun ? 1 : header >>> 3)
    last = (header & 1) === 1
  }
  if (descriptor & 4) end += 4
  if (end > bytes.length) return undefined
  const stated = sizeBytes === 0 ? Infinity : bytes.readUIntLE(sizeAt, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0)
  return { end, room: Math.min(stated, blocks * BLOCK_BYTES) }
}

/**
 * Decompresses whole frames, many at a call, and stops before a torn last one. Node's own zstd reads only the first frame of
 * its input, and a call for each frame costs three times as much. `end` is where a later read can resume.
 */
export function* decompress(bytes: Buffer, batchBytes = BATCH_BYTES): Generator<{ text: Buffer; end: number }> {
  for (let start = 0, end = 0; ; start = end) {
    let room = 0
    while (room < batchBytes) {
      const frame = frameAt(bytes, end)
      if (!frame) break
      if (frame.room > MAX_FRAME_BYTES) throw new Error('one write in the log is larger than the limit of 1 GiB')
      room += frame.room
      end = frame.end
    }
    if (room === 0) return
    const text = decoder().decode(bytes.subarray(start, end), room)
    // The decoder reports an error only as an empty result.
    if (text.length === 0) throw new Error('the log is corrupt: a zstd frame fails its checksum')
    yield { text: Buffer.from(text.buffer, text.byteOffset, text.length), end }
  }
}

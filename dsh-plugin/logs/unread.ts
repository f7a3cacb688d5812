/** Streamed deltas and request headers are most of a log, and later rows repeat what a tree needs of them. */
export const UNREAD_TYPES = ['assistant/chunk', 'text-chunks', 'reasoning-chunks', 'tool-call-chunks', 'request/header']

const TYPE_AT = '{"type":"'.length
const UNREAD = UNREAD_TYPES.map(type => Buffer.from(`${type}"`))

const MESSAGE = Buffer.from('assistant/message"')
const STREAM = Buffer.from(',"stream":[')
const MESSAGE_END = '},"surfaceOp":"append"}'
const STREAM_END = Buffer.from(`]${MESSAGE_END}`)

function holds(text: Buffer, at: number, part: Buffer): boolean {
  let same = 0
  while (same < part.length && text[at + same] === part[same]) same++
  return same === part.length
}

export function isUnread(text: Buffer, rowStart: number): boolean {
  for (const type of UNREAD) if (holds(text, rowStart + TYPE_AT, type)) return true
  return false
}

/**
 * In format 4 the deltas are the last field of their message, and most of its row. This is the row without them.
 * Text cannot imitate the field, since its quotes are escaped. A field of that name deeper down gives a result that is not JSON.
 */
export function withoutStream(row: Buffer): string | undefined {
  const at = holds(row, TYPE_AT, MESSAGE) && holds(row, row.length - STREAM_END.length, STREAM_END) ? row.indexOf(STREAM) : -1
  return at === -1 ? undefined : row.toString('utf8', 0, at) + MESSAGE_END
}

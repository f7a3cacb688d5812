/** Streamed deltas and request headers are most of a log, and later rows repeat what a tree needs of them. */
export const UNREAD_TYPES = ['assistant/chunk', 'text-chunks', 'reasoning-chunks', 'tool-call-chunks', 'request/header']

const TYPE_AT = '{"type":"'.length
const UNREAD = UNREAD_TYPES.map(type => Buffer.from(`${type}"`))

const MESSAGE = Buffer.from('assistant/message"')
/** Most of a message's row is one list near its end: the deltas in format 4, and their numbers in format 0. */
const CHUNK_LISTS = [['stream', '},"surfaceOp":"append"}'], ['sourceEventSeqs', ',"surfaceOp":"append"}']]
  .map(([name, after = '']) => ({ start: Buffer.from(`,"${name}":[`), end: Buffer.from(`]${after}`), after }))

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
 * A message's row without its list of chunks. Text cannot imitate the list's start, since its quotes are escaped,
 * and a field of that name deeper down gives a result that is not JSON.
 */
export function withoutChunks(row: Buffer): string | undefined {
  const list = holds(row, TYPE_AT, MESSAGE) ? CHUNK_LISTS.find(({ end }) => holds(row, row.length - end.length, end)) : undefined
  const at = list ? row.indexOf(list.start) : -1
  return list && at !== -1 ? row.toString('utf8', 0, at) + list.after : undefined
}

/** Streamed deltas and request headers are most of a log, and later rows repeat what a tree needs of them. */
export const UNREAD_TYPES = ['assistant/chunk', 'text-chunks', 'reasoning-chunks', 'tool-call-chunks', 'request/header']

const TYPE_AT = '{"type":"'.length
const UNREAD = UNREAD_TYPES.map(type => Buffer.from(`${type}"`))

const APPENDED = ',"surfaceOp":"append"}'

/**
 * Most of some rows is one field near their end that no tree needs: a message's deltas in format 4, their numbers in format 0,
 * and the copy of a tool's output that DSH's page draws. `close` takes the place of all from `start` on.
 */
const BULK = [
  { type: 'assistant/message', start: ',"stream":[', end: `]}${APPENDED}`, close: `}${APPENDED}` },
  { type: 'assistant/message', start: ',"sourceEventSeqs":[', end: `]${APPENDED}`, close: APPENDED },
  { type: 'tool/result', start: '},"meta":{', end: `]${APPENDED}`, close: `}}${APPENDED}` },
].map(({ type, start, end, close }) => ({ type: Buffer.from(`${type}"`), start: Buffer.from(start), end: Buffer.from(end), close }))

function holds(text: Buffer, at: number, part: Buffer): boolean {
  let same = 0
  while (same < part.length && text[at + same] === part[same]) same++
  return same === part.length
}

export function isUnread(text: Buffer, rowStart: number): boolean {
  for (const type of UNREAD) if (holds(text, rowStart + TYPE_AT, type)) return true
  return false
}

/** The row without its bulk. Text cannot imitate that field's start, since its quotes are escaped, and one of that name deeper down gives a result that is not JSON. */
export function withoutBulk(row: Buffer): string | undefined {
  const bulk = BULK.find(({ type, end }) => holds(row, TYPE_AT, type) && holds(row, row.length - end.length, end))
  const at = bulk ? row.indexOf(bulk.start) : -1
  return bulk && at !== -1 ? row.toString('utf8', 0, at) + bulk.close : undefined
}

/** False where the keys were in another order than DSH's, so that more went with the bulk. */
export function lacksOnlyBulk(short: unknown): boolean {
  const { seq, time, data } = (short ?? {}) as { seq?: unknown; time?: unknown; data?: { message?: unknown } | null }
  return seq !== undefined && time !== undefined && data?.message !== undefined
}

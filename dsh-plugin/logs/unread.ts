/** Streamed deltas and request headers are most of a log, and later rows repeat what a tree needs of them. */
export const UNREAD_TYPES = ['assistant/chunk', 'text-chunks', 'reasoning-chunks', 'tool-call-chunks', 'request/header']

/** A branch, or one of its turns. It comes from a vault file, so it only proposes a target: the host says what it really is. */
export interface Spot {
  sessionId: string
  turn?: number
}

export function toSpot(sessionId: unknown, turn?: unknown): Spot | undefined {
  if (typeof sessionId !== 'string' || sessionId === '') return undefined
  return typeof turn === 'number' && Number.isInteger(turn) && turn > 0 ? { sessionId, turn } : { sessionId }
}

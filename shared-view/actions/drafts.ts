import { useState } from 'react'

// Both live in memory only: a host's preferences may be synced, and a draft is private.
const drafts = new Map<string, object>()
const requestIds = new Map<string, string>()
/** The key in `requestIds` of the request that each error came from. */
const failures = new WeakMap<object, string>()

export interface Draft<Fields> {
  /** `initial`, with what the user has changed. */
  fields: Fields
  change: (fields: Partial<Fields>) => void
  /** Call it once the action has succeeded. What was typed after the action began stays. */
  discard: () => void
  edited: boolean
}

/** What is typed into a dialog. It is still there when a dialog with the same `key` opens again. */
export function useDraft<Fields extends object>(key: string, initial: Fields): Draft<Fields> {
  const [edits, setEdits] = useState<Partial<Fields> | undefined>(drafts.get(key))
  function change(fields: Partial<Fields>): void {
    const next = { ...drafts.get(key), ...fields }
    drafts.set(key, next)
    setEdits(next)
  }
  return { fields: { ...initial, ...edits }, change, discard: () => void (drafts.get(key) === edits && drafts.delete(key)), edited: edits !== undefined }
}

/** Sends `input` with a request id that stays the same until it has succeeded, so that trying again cannot act twice. */
export async function once<Input extends object, Output>(kind: string, input: Input, send: (input: Input & { requestId: string }) => Promise<Output>): Promise<Output> {
  const key = JSON.stringify([kind, input])
  // `randomUUID` is missing from a page that is served over plain HTTP to another machine.
  const requestId = requestIds.get(key) ?? crypto.getRandomValues(new BigUint64Array(2)).join('-')
  requestIds.set(key, requestId)
  const output = await send({ ...input, requestId }).catch((error: unknown) => {
    if (error instanceof Error) failures.set(error, key)
    throw error
  })
  requestIds.delete(key)
  return output
}

/** Lets the request that failed with `error` be sent as a new one. Only the user can know that the first did nothing. */
export function allowAgain(error: unknown): void {
  if (error instanceof Error) requestIds.delete(failures.get(error) ?? '')
}

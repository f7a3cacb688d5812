export interface Merged {
  text: string
  /** Opaque. Store it once `text` is on disk, and pass it to the next merge of the same file. */
  base: string
  /** False when the disk already means the same, so that there is nothing to write. */
  changed: boolean
}

/** The text on disk does not parse, so it must not be overwritten. */
export class UnreadableFile extends Error {
  override name = 'UnreadableFile'
}

export function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined
    throw error
  }
}

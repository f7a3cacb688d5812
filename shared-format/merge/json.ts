export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Equality of JSON values: key order does not count, and neither does a key that holds `undefined`. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => same(item, b[i]))
  if (!isRecord(a) || !isRecord(b)) return false
  for (const key in a) if (!same(a[key], b[key])) return false
  for (const key in b) if (b[key] !== undefined && a[key] === undefined) return false
  return true
}

export function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** A base that is damaged or has another version is as good as lost. Only Grove writes one, so its fields are trusted. */
export function readBase<Base extends { v: string }>(text: string | undefined, version: Base['v']): Base | undefined {
  const base = text === undefined ? undefined : parseOrUndefined(text)
  return isRecord(base) && base.v === version ? (base as Base) : undefined
}

export function requireBase<Base extends { v: string }>(text: string, version: Base['v']): Base {
  const base = readBase<Base>(text, version)
  if (!base) throw new Error(`The stored merge base is damaged or is not of version ${version}`)
  return base
}

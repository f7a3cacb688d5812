/**
 * 16 hex digits that depend only on `parts`: ids and change checks, not security.
 * Ids made from it are in users' vaults, so its result must never change.
 */
export function hash(...parts: readonly (string | number)[]): string {
  const text = parts.join('\u0000')
  // Two 32-bit multiplicative lanes: hash libraries that need no Node use BigInt or bytes, and are far slower.
  let low = 0x811c9dc5
  let high = 0x9e3779b9
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i)
    low = Math.imul(low ^ unit, 0x01000193)
    high = Math.imul(high ^ unit, 0x85ebca6b)
    high ^= high >>> 15
  }
  return hex(low ^ Math.imul(high, 0x27d4eb2f)) + hex(high ^ Math.imul(low, 0x165667b1))
}

/** The same for any order of `hashes`. */
export const hashAll = (hashes: readonly string[]): string => hash(hashes.toSorted().join(''))

// `toString(16)` on a 32-bit number costs more than the hashing.
const BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'))

function hex(lane: number): string {
  let mixed = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b)
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
  mixed ^= mixed >>> 16
  return `${BYTES[mixed >>> 24]}${BYTES[(mixed >>> 16) & 255]}${BYTES[(mixed >>> 8) & 255]}${BYTES[mixed & 255]}`
}

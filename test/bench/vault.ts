import assert from 'node:assert/strict'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { readVault } from '../harness/grove.ts'
import { LAST_WORDS } from './workday.ts'

/** When each file of a folder was last written. */
export const writeTimes = (folder: string): Map<string, number> => new Map(
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => join(entry.parentPath, entry.name))
    .map(path => [path, statSync(path).mtimeMs]),
)

export const lastWrite = (folder: string): number => [...writeTimes(folder).values()].reduce((a, b) => Math.max(a, b), 0)

/** Counts the files that were written, added or removed since `before`. */
export function changedSince(before: Map<string, number>, folder: string): number {
  const now = writeTimes(folder)
  return [...new Set([...before.keys(), ...now.keys()])].filter(path => before.get(path) !== now.get(path)).length
}

/** The notes hold each of these turns once, and each tree has its canvas, map and outline. */
export function assertWritten(vault: string, { turns, trees }: { turns: string[], trees: number }): void {
  const files = Object.entries(readVault(vault))
  const notes = files.filter(([, text]) => /^grove_id: note-/m.test(text))
  const found = notes.flatMap(([, text]) => text.match(LAST_WORDS) ?? [])
  const held = new Set(found)
  assert.deepEqual(turns.filter(words => !held.has(words)).slice(0, 3), [], 'These turns are missing from the notes')
  assert.equal(found.length, turns.length, `The notes hold ${found.length} turns, not ${turns.length}`)
  for (const view of [/(?<! - Forest)\.canvas$/, / - Map\.md$/, / - Outline\.md$/]) {
    const count = files.filter(([path]) => view.test(path)).length
    assert.equal(count, trees, `${count} files match ${view}, not ${trees}`)
  }
}

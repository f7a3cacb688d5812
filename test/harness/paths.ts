import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = join(dirname(fileURLToPath(import.meta.url)), '..', '..')

/** A new empty folder, by its real path as DSH records it. Under Jest's e2e project it is removed when the run ends. */
export function scratch(name: string): string {
  return realpathSync.native(mkdtempSync(join(process.env.GROVE_TEST_SCRATCH ?? tmpdir(), `grove-${name}-`)))
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  mkdirSync(folder, { recursive: true })
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
}

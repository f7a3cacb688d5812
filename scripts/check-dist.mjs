// DSH installs from git without building, so the committed dist/ must be what the source builds to.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { build } from './build.mjs'

function filesIn(folder) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : []
  const paths = entries.filter(entry => entry.isFile()).map(entry => join(entry.parentPath, entry.name))
  return new Map(paths.map(path => [relative(folder, path), readFileSync(path, 'latin1')]))
}

const folder = mkdtempSync(join(tmpdir(), 'grove-dist-'))
try {
  await build(folder)
  const [fresh, committed] = [folder, 'dist'].map(filesIn)
  const stale = [...new Set([...fresh.keys(), ...committed.keys()])].filter(name => fresh.get(name) !== committed.get(name))
  if (stale.length > 0) {
    console.error(`dist/ differs from a fresh build in: ${stale.join(', ')}. Run \`npm run build\` and commit dist/.`)
    process.exitCode = 1
  }
} finally {
  rmSync(folder, { recursive: true, force: true })
}

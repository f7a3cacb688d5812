import { copyFile, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { build } from 'esbuild'

const root = join(import.meta.dirname, '..')
const common = { absWorkingDir: root, bundle: true, charset: 'utf8', logLevel: 'warning', define: { 'process.env.NODE_ENV': '"production"' } }

/** Obsidian wants styles in a file, and the tree view has them in code. */
async function viewCss() {
  const stdin = { contents: "export { viewCss } from './shared-view/index.ts'", resolveDir: root }
  const { outputFiles: [{ text }] } = await build({ ...common, stdin, format: 'esm', write: false })
  return (await import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`)).viewCss
}

/** Writes the three files that Obsidian loads into `outDir`/obsidian. */
export async function buildObsidian(outDir) {
  const out = name => join(outDir, 'obsidian', name)
  const [shared, own] = await Promise.all([
    viewCss(),
    readFile(join(root, 'obsidian-plugin/styles.css'), 'utf8'),
    build({
      ...common,
      entryPoints: ['obsidian-plugin/main.ts'],
      outfile: out('main.js'),
      format: 'cjs',
      target: 'es2022',
      external: ['obsidian', 'node:*'],
      minify: true,
      lineLimit: 500,
      legalComments: 'eof',
    }),
  ])
  await writeFile(out('styles.css'), `${shared.trim()}\n\n${own}`)
  await copyFile(join(root, 'manifest.json'), out('manifest.json'))
}

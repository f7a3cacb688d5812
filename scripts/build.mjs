import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, resolve } from 'node:path'
import { build as esbuild } from 'esbuild'
import { lazyLibraries, libraryBundles } from './lazy-libraries.mjs'
import { thirdPartyNotices } from './notices.mjs'

const root = join(import.meta.dirname, '..')

const shared = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  lineLimit: 500,
  charset: 'utf8',
  legalComments: 'eof',
  loader: { '.liquid': 'text' },
  logLevel: 'warning',
  metafile: true,
}

// Where there is a `fetch`, the decoder loads its own WebAssembly through it, which starts Node's whole HTTP client.
const decoderWithoutFetch = {
  name: 'decoder-without-fetch',
  setup: ({ onLoad }) => onLoad({ filter: /zstddec\.mjs$/ }, ({ path }) => ({ contents: `const fetch = undefined;${readFileSync(path, 'utf8')}` })),
}

// An `import` of one of Node's modules loads it at start-up, with all that its lazy exports need. This loads it on first use,
// and also serves the bundled CommonJS libraries, which have no `require` here.
const lazyBuiltins = {
  name: 'lazy-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[\w:/]+$/ }, ({ path }) => (isBuiltin(path) ? { path, namespace: 'builtin' } : undefined))
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({ contents: `module.exports = process.getBuiltinModule('${path}')` }))
  },
}

const forNode = { platform: 'node', format: 'esm', target: 'node20', mainFields: ['module', 'main'], plugins: [decoderWithoutFetch, lazyBuiltins, lazyLibraries] }
const forBrowser = { format: 'cjs', target: 'es2022', define: { 'process.env.NODE_ENV': '"production"' } }

const BUNDLES = {
  'plugin.js': { ...forNode, entryPoints: ['dsh-plugin/plugin.ts'] },
  'worker.js': { ...forNode, entryPoints: ['dsh-plugin/worker.ts'] },
  'reader.js': { ...forNode, entryPoints: ['dsh-plugin/reader.ts'] },
  'cli.js': { ...forNode, entryPoints: ['dsh-plugin/doors/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  ...libraryBundles(forNode),
  // DSH's page loads a plugin as one script that hands its loader a factory. DSH provides React.
  'client.js': {
    ...forBrowser,
    entryPoints: ['dsh-plugin/client/index.ts'],
    external: ['react', 'react/jsx-runtime', 'react-dom'],
    banner: { js: 'window.__ModuleLoader__.load({id:"dsh-grove",factory(require){var module={exports:{}},exports=module.exports;' },
    footer: { js: 'return module.exports}});' },
  },
  'obsidian/main.js': { ...forBrowser, entryPoints: ['obsidian-plugin/main.ts'], external: ['obsidian', 'node:*'] },
}

/** Obsidian wants styles in a file, and the tree view has them in code. */
async function obsidianStyles() {
  const stdin = { contents: "export { viewCss } from './shared-view/index.ts'", resolveDir: root }
  const { outputFiles: [{ text }] } = await esbuild({ ...shared, ...forBrowser, stdin, format: 'esm', write: false })
  const { viewCss } = await import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`)
  return `${viewCss.trim()}\n\n${readFileSync(join(root, 'obsidian-plugin/styles.css'), 'utf8')}`
}

/** Builds everything that is shipped into `outDir`. It needs no other package, so installing runs nothing and fetches nothing. */
export async function build(outDir) {
  const built = await Promise.all(Object.entries(BUNDLES).map(([name, options]) => esbuild({ ...shared, ...options, outfile: join(outDir, name) })))
  writeFileSync(join(outDir, 'obsidian/styles.css'), await obsidianStyles())
  copyFileSync(join(root, 'manifest.json'), join(outDir, 'obsidian/manifest.json'))
  writeFileSync(join(outDir, 'THIRD-PARTY-NOTICES.md'), thirdPartyNotices(root, built.map(({ metafile }) => metafile)))
}

if (process.argv[1] === import.meta.filename) await build(resolve(process.argv[2] ?? join(root, 'dist')))

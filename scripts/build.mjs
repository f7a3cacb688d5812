import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build as bundle } from 'esbuild'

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
}

// Where there is a `fetch`, the decoder loads its own WebAssembly through it, which starts Node's whole HTTP client.
const decoderWithoutFetch = {
  name: 'decoder-without-fetch',
  setup: ({ onLoad }) => onLoad({ filter: /zstddec\.mjs$/ }, ({ path }) => ({ contents: `const fetch = undefined;${readFileSync(path, 'utf8')}` })),
}

const forNode = {
  ...shared,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  mainFields: ['module', 'main'],
  plugins: [decoderWithoutFetch],
}

// Some bundled libraries are CommonJS, and require Node's own modules.
const REQUIRE = "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);"

/** Builds everything that is shipped into `outDir`. Each file stands alone, so installing runs nothing and fetches nothing. */
export async function build(outDir) {
  const out = name => join(outDir, name)
  await Promise.all([
    bundle({ ...forNode, entryPoints: ['dsh-plugin/plugin.ts'], outfile: out('plugin.js') }),
    bundle({ ...forNode, entryPoints: ['dsh-plugin/worker.ts'], outfile: out('worker.js'), banner: { js: REQUIRE } }),
    bundle({ ...forNode, entryPoints: ['dsh-plugin/doors/cli/main.ts'], outfile: out('cli.js'), banner: { js: `#!/usr/bin/env node\n${REQUIRE}` } }),
    ...['client', 'obsidian'].map(async part => {
      const script = join(import.meta.dirname, `build-${part}.mjs`)
      if (existsSync(script)) await Object.entries(await import(pathToFileURL(script))).find(([name]) => name.startsWith('build'))[1](outDir)
    }),
  ])
}

if (process.argv[1] === import.meta.filename) await build(resolve(process.argv[2] ?? join(root, 'dist')))

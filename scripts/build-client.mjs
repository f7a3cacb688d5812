import { join } from 'node:path'
import { build } from 'esbuild'

/** DSH's page loads a plugin as one script that hands its loader a factory. DSH provides React. */
export const buildClient = outDir => build({
  absWorkingDir: join(import.meta.dirname, '..'),
  entryPoints: ['dsh-plugin/client/index.ts'],
  outfile: join(outDir, 'client.js'),
  bundle: true,
  minify: true,
  lineLimit: 500,
  charset: 'utf8',
  legalComments: 'eof',
  format: 'cjs',
  target: 'es2022',
  external: ['react', 'react/jsx-runtime', 'react-dom'],
  banner: { js: 'window.__ModuleLoader__.load({id:"dsh-grove",factory(require){var module={exports:{}},exports=module.exports;' },
  footer: { js: 'return module.exports}});' },
  logLevel: 'warning',
})

// Jest transform: the same esbuild that builds the product turns TypeScript, ES modules and templates into CommonJS.
const { pathToFileURL } = process.getBuiltinModule('node:url')
const { transformSync } = process.getBuiltinModule('node:module').createRequire(__filename)('esbuild')

const LOADERS = { ts: 'ts', tsx: 'tsx', liquid: 'text' }

module.exports = {
  process(code, file) {
    const loader = LOADERS[file.split('.').at(-1)] ?? 'js'
    if (loader === 'js' && !/^\s*(import|export)\b|[;}]export\s*\{/m.test(code)) return { code }
    return transformSync(code, {
      loader,
      format: 'cjs',
      target: 'node22',
      jsx: 'automatic',
      sourcefile: file,
      sourcemap: 'inline',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': JSON.stringify(pathToFileURL(file).href) },
    })
  },
}

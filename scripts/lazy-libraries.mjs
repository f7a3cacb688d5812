// These libraries are half of the code, and a start that finds nothing new needs none of them.
// Each is built into a file of its own, and the bundles get functions that load it when they are first called.

const LIBRARIES = ['@clack/prompts', 'liquidjs', 'markdown-it', 'yaml', 'zstddec']

const fileOf = name => `libraries/${name.replace('@', '').replace('/', '-')}.cjs`

/** By file, the build options of each library. */
export const libraryBundles = options =>
  Object.fromEntries(LIBRARIES.map(name => [fileOf(name), { ...options, format: 'cjs', entryPoints: [name] }]))

async function standIn(library) {
  const functions = Object.entries(await import(library)).filter(([name, value]) => typeof value === 'function' && /^\w+$/.test(name))
  return `
    let loaded
    const load = () => (loaded ??= process.getBuiltinModule('node:module').createRequire(import.meta.url)('./${fileOf(library)}'))
    ${functions.map(([name]) => `
      function _${name}(...args) { return new.target ? new (load().${name})(...args) : load().${name}(...args) }
      export { _${name} as ${name} }`).join('')}`
}

export const lazyLibraries = {
  name: 'lazy-libraries',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(${LIBRARIES.join('|')})$`) }, ({ path, kind }) => (kind === 'entry-point' ? undefined : { path, namespace: 'library' }))
    onLoad({ filter: /./, namespace: 'library' }, async ({ path }) => ({ contents: await standIn(path) }))
  },
}

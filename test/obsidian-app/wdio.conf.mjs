import { join } from 'node:path'

const root = join(import.meta.dirname, '../..')

export const config = {
  runner: 'local',
  framework: 'mocha',
  specs: ['./app.e2e.mjs'],
  maxInstances: 1,
  // "earliest" is the manifest's minAppVersion.
  capabilities: ['earliest', 'latest'].map(version => ({
    browserName: 'obsidian',
    browserVersion: version,
    'wdio:obsidianOptions': { installerVersion: 'latest', plugins: [join(root, 'dist/obsidian')], vault: join(root, 'test/fixtures/expected') },
  })),
  services: ['obsidian'],
  reporters: ['spec'],
  cacheDir: join(root, '.cache/obsidian'),
  mochaOpts: { timeout: 60_000 },
  waitforTimeout: 10_000,
  logLevel: 'warn',
}

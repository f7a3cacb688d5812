const fuzzing = Boolean(process.env.GROVE_FUZZ)

const shared = {
  transform: { '\\.(m?js|tsx?|liquid)$': '<rootDir>/test/harness/transform.cjs' },
  // Several libraries ship as ES modules only, so the transform sees node_modules too.
  transformIgnorePatterns: [],
  modulePathIgnorePatterns: ['<rootDir>/.cache', '<rootDir>/dist', '<rootDir>/test/dsh-host'],
  moduleNameMapper: fuzzing ? { '^fast-check$': '<rootDir>/test/faults/fuzz.ts' } : {},
}

export default {
  testTimeout: fuzzing ? 3_600_000 : 120_000,
  projects: [
    { ...shared, displayName: 'unit', testMatch: ['<rootDir>/{shared-format,shared-view,dsh-plugin,obsidian-plugin}/**/*.test.{ts,tsx}'] },
    {
      ...shared,
      displayName: 'e2e',
      testMatch: ['<rootDir>/test/**/*.test.ts'],
      globalSetup: '<rootDir>/test/harness/global-setup.ts',
      globalTeardown: '<rootDir>/test/harness/global-teardown.ts',
    },
  ],
}

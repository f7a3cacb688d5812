import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import obsidian from 'eslint-plugin-obsidianmd'
import hooks from 'eslint-plugin-react-hooks'
import globals from 'globals'
import ts from 'typescript-eslint'

const source = ['{shared-format,shared-view,dsh-plugin,obsidian-plugin,templates}/**/*.{ts,tsx}']
const tests = ['**/*.test.{ts,tsx}', 'test/**']
const dshTypesOnly = { group: ['@deepseek-ai/*'], allowTypeImports: true, message: 'Import DSH packages as types only.' }

/** Imports point toward shared-format: `folder` may not import anything in `forbidden`. */
const layer = (folder, forbidden) => ({
  files: [`${folder}/**`],
  ignores: tests,
  rules: {
    '@typescript-eslint/no-restricted-imports': ['error', {
      patterns: [dshTypesOnly, { group: forbidden, message: `${folder} must not depend on this layer.` }],
    }],
  },
})

export default defineConfig(
  { ignores: ['dist', '.cache', '**/node_modules'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: tests, languageOptions: { globals: { ...globals.jest, ...globals.browser } } },
  {
    files: source,
    ignores: tests,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
      'no-restricted-syntax': ['error', {
        selector: "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier, MemberExpression[object.name='z'][property.name='core']",
        message: "Use `import * as z` and leave `z.core` alone, or all of zod's locales are bundled.",
      }],
    },
  },
  layer('shared-format', ['node:*', 'obsidian', 'react', '@deepseek-ai/*', '**/dsh-plugin/**', '**/obsidian-plugin/**', '**/shared-view/**']),
  layer('shared-view', ['node:*', 'obsidian', '**/dsh-plugin/**', '**/obsidian-plugin/**']),
  layer('dsh-plugin', ['obsidian', '**/obsidian-plugin/**']),
  { files: ['obsidian-plugin/**/*.{ts,tsx}'], ignores: tests, extends: [obsidian.configs.recommended] },
  // Obsidian's rules have their own list of restricted imports, which `layer` would replace.
  { files: ['obsidian-plugin/**'], ignores: tests, rules: { 'no-restricted-imports': ['error', { patterns: [dshTypesOnly, { group: ['**/dsh-plugin/**'] }] }] } },
  {
    files: ['manifest.json'],
    languageOptions: { parser: ts.parser, parserOptions: { extraFileExtensions: ['.json'] } },
    plugins: { obsidianmd: obsidian },
    rules: { 'obsidianmd/validate-manifest': 'error', '@typescript-eslint/no-unused-expressions': 'off' },
  },
  { files: ['{shared-view,obsidian-plugin,dsh-plugin/client}/**/*.{ts,tsx}'], plugins: { hooks }, rules: { 'hooks/rules-of-hooks': 'error' } },
  { files: ['shared-format/**'], rules: { 'no-restricted-globals': ['error', 'window', 'document', 'process', 'Buffer'] } },
)

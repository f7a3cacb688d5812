import { defuse, ZERO_WIDTH } from './characters.ts'

// Any other label might be one that Obsidian or a plugin runs, such as `query`, `dataviewjs` or `mermaid`.
const LANGUAGES = new Set((
  'asm astro awk bash bat batch c c# c++ clojure cmake cmd conf console cpp cs csharp css csv cuda dart diff docker dockerfile ejs ' +
  'elixir elm env erb erlang fish fortran fsharp gitignore glsl go golang gradle graphql groovy h haskell hcl hpp html http ini ' +
  'java javascript jinja js json json5 jsonc jsonl jsx julia kotlin kt latex less liquid lisp log lua make makefile markdown matlab ' +
  'md mjs nginx nim nix objc objectivec ocaml patch perl php plaintext powershell properties proto protobuf ps1 py python r rb ' +
  'regex rs ruby rust sass scala scheme scss sh shell solidity sql svelte swift terraform tex text toml ts tsx txt typescript ' +
  'vb verilog vim vue wasm xml yaml yml zig zsh'
).split(' '))

/** Dataview runs any code that starts with `=` or `$=`. */
const inertCode = (code: string): string => defuse(code).replace(/^\s*(?=\$?=)/, `$&${ZERO_WIDTH}`)

const ticks = (code: string, least: number): string =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least))

/** A closed fence around text that is already redacted. A label that is not a known language is kept behind `text`. */
export function fenced(code: string, info: string): string {
  const label = info.replace(/[`\s]+/g, ' ').trim()
  const known = !label || LANGUAGES.has(label.split(' ', 1).join().toLowerCase())
  const fence = ticks(code, 3)
  const body = inertCode(code)
  return `${fence}${known ? '' : 'text '}${defuse(label)}\n${body}${!body || body.endsWith('\n') ? '' : '\n'}${fence}`
}

/** A code span around one line that is already redacted. */
export function spanned(code: string): string {
  const fence = ticks(code, 1)
  const body = inertCode(code)
  const pad = /^`|`$/.test(body) || (body.startsWith(' ') && body.endsWith(' ') && body.trim()) ? ' ' : ''
  // Three backticks at the start of a line are a fence to less careful parsers.
  return `${fence.length > 2 ? ZERO_WIDTH : ''}${fence}${pad}${body}${pad}${fence}`
}

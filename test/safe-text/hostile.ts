import * as fc from 'fast-check'

const FRAGMENTS = [
  ...'\n\n\n\n    \t\r`~$%<>[]()!#^*_-+=|\\:&;."/', '\n\n', '\r\n', '  \n', '    ', '\n  ', '\n> ', '\n- ', '\n1. ', '\n2) ', '\n# ', '\n## ', '\n---\n',
  '\n===\n', '```', '\n```\n', '\n```query\n', '\n~~~dataviewjs\n', '````', '`$= x`', '`=x`', '$$', '\n$$\n', '$x$', '\\(', '\\)', '\n\\[ ', ' \\]\n',
  '\\href{x}{y}', '<%', '<%+ x %>', '&lt;', '&#37;', '&#35;', '&nbsp;', '&#10;', '%%', '<!--', '-->', ' grove:', '<img src=x>', '<iframe src="x">', '<br>', '![',
  '](', '](https://e.invalid/p)', '](obsidian://new)', '![a](https://e.invalid/i)', '[[note]]', '![[note]]', '[r]', '\n[r]: https://e.invalid/r\n',
  '[^1]', '\n[^1]: ', '^[', ' ^id', '[ ] ', '[x] ', '[!note] ', '#tag', 'key:: ', 'https://e.invalid/', '<https://e.invalid>', 'obsidian://new',
  'www.', '\n| a | b |\n|---|---|\n| ', '\n-|-\n', '\\|', '**', 'word', 'a', '1', '中文', '👩‍👩‍👧', '\u00a0', '\u200b', '\0', '\ud83d',
]

/** Text made of the pieces of every active syntax, in any order. */
export const hostile = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 30, size: 'max' }).map(parts => parts.join(''))

export const seeded = { seed: 3, numRuns: 1500 }

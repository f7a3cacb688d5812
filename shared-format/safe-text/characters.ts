export const ZERO_WIDTH = '\u200b'

// Terminal escape sequences, control characters, byte order marks, and the overrides that make text read backwards.
// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /\x1b\[[\d;?]{0,40}[A-Za-z]|[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g

/** Well-formed text with LF line ends and nothing unprintable. It comes before redaction, as it can join the halves of a key. */
export const printable = (text: string): string =>
  text.toWellFormed().replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, '\n').replace(UNPRINTABLE, '')

/** Breaks what acts even inside code: Templater commands and Grove's own block markers. */
export const defuse = (text: string): string => text.replace(/<(?=%)|(?:<!--|%%)(?= grove:)/g, `$&${ZERO_WIDTH}`)

/** The full-width twins of ASCII punctuation, for places that have no escapes. */
export const twins = (ascii: string): string => Array.from(ascii, char => String.fromCharCode(char.charCodeAt(0) + 0xfee0)).join('')

/** What would start a block, or turn the line above into a heading or table, at the start of a line. */
export const BLOCK_START = /^(?:[-+*](?=\s|$)|[>#]|~~~|---|[-=|:][-=|:\s]*$|[*_][*_\s]*$|\d{1,9}[.)](?=\s|$))/

export const escapeBlockStart = (line: string): string => BLOCK_START.test(line) ? line.replace(/\D/, '\\$&') : line

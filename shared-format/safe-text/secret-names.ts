import type { Span } from './secret-shapes.ts'

const NAME = new RegExp(
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|auth(?:orization)?|cookie|credential)(?=[ \t_\d\\"'`*:=>：是为為就设改])/.source +
  '|sig(?:nature)?=|密码|密碼|口令|密钥|秘钥|令牌', 'gi')
const KEY_KIND = /(?:api|app|access|secret|private|auth|account|signing|encryption|master|license|subscription)[_ -]?$/i

// What stands between a name and its value: closing quotes or bold marks, then an operator, a verb or a flag's space.
const LINK = new RegExp(
  /(?:_?\d{1,2}|_(?:base|prod|dev|test))?(?:\\{0,3}["'`]\]?|\*\*)?/.source +
  /(?<operator>[ \t]{0,40}(?:: ?(?:str|string) ?=|:=|=>(?= ?["'])|=(?![=>~])|:(?!:)|：)| (?:is|was):?(?= )| ?(?:就?是|为|為|[设改][置]?[为成])[:：]?|>| )/.source +
  /(?:\*\*(?= ))?[ \t]{0,40}/.source, 'iy')
const QUOTE = /[bfru]?(\\{0,3}["'`])(?![\s,;)+])|[“‘「]|\*\*(?=\w)/y
const CLOSERS: Record<string, string> = { '“': '”', '‘': '’', '「': '」' }
const BARE_END = /[^!-~]|["`]|'(?!\w)|\\[nr"]|[&;,][\w-]{1,30}=|<\//g
const QUERY_END = /[^!-~]|["'`&#<>)\\]/g
const HEADER_END = /[\r\n`]|\\[nr]|(?<!=\\?)\\?["'](?!;)/g
const SCHEME = /(?:bearer|basic|token|digest|negotiate|apikey|bot|AWS4-HMAC-SHA256) +/iy

/** A value is judged by this much of its start, so that a long one that is no secret is not read again and again. */
const SAMPLE = 120

const PLACEHOLDER = /^(?:\\?[[(［]|%5B)redacted|^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|\{\{|[{<][\w |.-]*[}>]?$|%\(?\w+[%)]|%s$|[*.…•]+$|x{3,}$|your[-_ ])/i
const NAMES_A_SECRET = /^[A-Za-z_.$]*(?:pass|pwd|secret|token|key|credential)[A-Za-z_.]*$/i
const EXPRESSION = /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([]|<[A-Za-z])|^[A-Za-z_$]+(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+!?$|^[([{|>/~]|^\.\.?\//
const IDENTIFIER = /^[&*]?(?:[A-Za-z]+|[A-Za-z_]+)[?!]?$/
const COMMON = new RegExp('^&?(?:' + (
  'uint8array buffer expected string str text varchar char bytes int number bool boolean any unknown object true false null nil none undefined await new this ' +
  'function async lambda yes no password secret required optional empty blank wrong incorrect correct invalid valid weak strong ' +
  'a an the not too also only just still now never always in on at of to for from with and or if is it as that what same set sent ' +
  'must should can will please enter use see your my hidden shown known given kept long short safe secure right fine ok here ' +
  'there below above case very different unique flag option argument'
).replaceAll(' ', '|') + ')$', 'i')

const looksRandom = (value: string): boolean =>
  /^(?!0x.{1,8}$)[\w+/=.~:|-]{8,}$/.test(value) && /[A-Za-z]/.test(value) && (/\d.*\d/.test(value) || /^[A-Za-z\d]{24,}$/.test(value))

function matchAt(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from
  return pattern.exec(text)
}

const endAt = (pattern: RegExp, text: string, from: number): number => matchAt(pattern, text, from)?.index ?? text.length
const sampleAt = (pattern: RegExp, text: string, from: number): string => {
  const sample = text.slice(from, from + SAMPLE)
  return sample.slice(0, endAt(pattern, sample, 0))
}

function closingQuote(text: string, from: number, quote: string): number {
  let end = from
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r' && !text.startsWith(quote, end)) {
    end += text[end] === '\\' && quote.length === 1 && text[end + 1] !== '\n' ? 2 : 1
  }
  return Math.min(end, text.length)
}

function headerValue(name: string, text: string, from: number): Span | undefined {
  const start = from + (matchAt(QUOTE, text, from)?.[0].length ?? 0)
  const scheme = matchAt(SCHEME, text, start)?.[0] ?? ''
  const at = start + scheme.length
  const value = sampleAt(BARE_END, text, at)
  if (!value || PLACEHOLDER.test(value) || COMMON.test(value) || NAMES_A_SECRET.test(value)) return
  if (/^[\w.-]+=[^=]/.test(value) && !/=(?:\$|\\?\[redacted)/.test(value)) return [at, endAt(HEADER_END, text, at)]
  if (name === 'cookie') return
  if (scheme ? !/^[a-z]+[.,]?$/.test(value) || value.length > 15 : looksRandom(value)) return [at, endAt(BARE_END, text, at)]
}

/** Whether an unquoted value is the secret itself, and not code or a sentence about one. */
function isLiteral(value: string, after: string, form: { setting: boolean, prose: boolean, mine: boolean }): boolean {
  if (COMMON.test(value) || !/[A-Za-z\d]/.test(value)) return false
  if (form.setting) return !/^(?:process\.env|os\.(?:environ|getenv)|\/|~\/)|^[\w.]+\($/.test(value)
  if (NAMES_A_SECRET.test(value) || EXPRESSION.test(value)) return false
  if (!IDENTIFIER.test(value)) return !/^\d{1,2}$/.test(value) || !/^ ?[A-Za-z位个]/.test(after)
  if (form.prose) return !/(?:ed|ing|ly|ble)$/.test(value) && (form.mine || !/^ [a-z]/.test(after))
  return !/^[,;)]|^ ?[|?=}+]/.test(after) && !/^[a-z]+[A-Z_]/.test(value)
}

function valueOf(text: string, found: RegExpExecArray): Span | undefined {
  const name = found[0].toLowerCase()
  const nameEnd = found.index + name.replace('=', '').length
  const link = matchAt(LINK, text, nameEnd)
  if (!link) return
  const from = nameEnd + link[0].length
  const operator = link.groups?.operator ?? ''
  const before = text.slice(Math.max(0, found.index - 40), found.index)
  const chinese = name > 'z'
  const flag = operator === ' ' && /(?:^|\s)--[\w-]*$/.test(before)
  if (operator === ' ' && !flag && !chinese && !/^passw/.test(name)) return
  if (operator === '>' && !/<[\w:-]*$/.test(before)) return
  if (name === 'authorization' || name === 'cookie') return headerValue(name, text, from)

  if (link[0] === '=' && /[?&][\w-]*$/.test(before)) {
    const value = sampleAt(QUERY_END, text, from)
    const plain = name === 'key' && !KEY_KIND.test(before) && !looksRandom(value)
    return !value || plain || PLACEHOLDER.test(value) ? undefined : [from, endAt(QUERY_END, text, from)]
  }

  const shouted = !chinese && found[0] === found[0].toUpperCase()
  const prefixed = before.endsWith('_')
  if (name.startsWith('sig') || (name === 'pass' && /[A-Za-z]$/.test(before) && found[0] === name)) return
  const keyKind = name === 'key' && KEY_KIND.test(before)
  if (name === 'key' && !keyKind && !(shouted && prefixed && !/(?:PUBLIC|CACHE|PRIMARY|STORAGE)_$/.test(before))) return
  const setting = shouted && link[0].endsWith('=') && operator === '=' && (name !== 'pass' || prefixed)
  // `token`, `key`, `pass` and `auth` name many harmless things, so their value must also look like a secret.
  const certain = keyKind || chinese || /^(?:pass.|pwd|secret)/.test(name) || (name !== 'key' && setting) ||
    (name === 'pass' && /DB_$/i.test(before)) || (name === 'token' && (flag || KEY_KIND.test(before) || /refresh_?$/i.test(before)))

  const quote = matchAt(QUOTE, text, from)
  if (quote) {
    const start = from + quote[0].length
    const closer = quote[1] ?? CLOSERS[quote[0]] ?? quote[0]
    const sample = text.slice(start, start + SAMPLE)
    const value = sample.slice(0, closingQuote(sample, 0, closer))
    if (!value || PLACEHOLDER.test(value) || /^(?:Password|string|密码)$/.test(value)) return
    if (name === 'pwd' && value.startsWith('/')) return
    if (operator === ' ' && !flag && !/\d/.test(value)) return
    return certain || looksRandom(value) ? [start, closingQuote(text, start, closer)] : undefined
  }

  const sample = sampleAt(BARE_END, text, from)
  const value = sample.replace(/[,;:.)\]}]{1,8}$/, '')
  if (!value || PLACEHOLDER.test(value)) return
  if (operator === ' ' && !flag && !(/^\w[^/]{5,}$/.test(value) && /\d/.test(value))) return
  if (flag && value.startsWith('-')) return
  if (name === 'secret' && operator !== '=' && /^(?:[a-z]+ [a-z]|\d{1,3}\b)/.test(text.slice(from, from + 20))) return
  const after = text.slice(from + value.length, from + value.length + 2)
  const form = { setting, prose: /is|was/i.test(operator), mine: /\b(?:my|our) (?:\w+ )?$/i.test(before) }
  if (!(certain || looksRandom(value)) || !isLiteral(value, after, form)) return
  return [from, sample.length < SAMPLE ? from + value.length : endAt(BARE_END, text, from)]
}

/** Secrets that are given away by what they are assigned to. */
export function namedSecrets(text: string): Span[] {
  const spans: Span[] = []
  NAME.lastIndex = 0
  for (let found = NAME.exec(text); found; found = NAME.exec(text)) {
    const span = valueOf(text, found)
    if (!span) continue
    spans.push(span)
    NAME.lastIndex = span[1]
  }
  return spans
}

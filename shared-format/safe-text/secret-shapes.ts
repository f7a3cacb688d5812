/** The start and end of a secret in a text. */
export type Span = [start: number, end: number]

const PROVIDER_KEYS = [
  /sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{20,}|(?=[\w-]{0,40}[\dA-Z])(?=[\w-]{0,40}\w{12})[\w-]{16,}|[a-z]{20,})/,
  /[sr]k_(?:live|test)_\w{10,}|whsec_[\w+/=]{20,}/,
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt|cbt)-[\w-]{16,}(?:\.\w+)*/,
  /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}/,
  /A[KS]IA[A-Z\d]{16}\b|AKID[A-Za-z\d]{13,}|AKLT[\w-]{16,}|LTAI[A-Za-z\d]{12,}/,
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
  /(?:npm|hf|gsk)_[A-Za-z\d]{30,}|xai-[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}/,
  /eyJ(?:(?![-_]eyJ)[\w-]){8,2000}\.(?:[\w-]{2,}\.[\w.-]*|eyJ[\w-]*)/,
]

// In JSON, URLs and terminal output, the `n` of `\n`, the `D` of `%3D` or the `m` of a colour code may touch a key.
const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{0,12}m)/
const KEY = new RegExp(`(?:${WORD_START.source})(?:${PROVIDER_KEYS.map(key => key.source).join('|')})`, 'y')

// Without an END line, a block runs as far as the text looks like its body, whatever quoting or line numbers surround it.
const PEM = new RegExp(
  '-----BEGIN [A-Z\\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,20000}-----END [A-Z\\d ]{0,50}-----' +
  '|(?:(?:\\\\{1,4}[nr]|[\\s\\d>"\',+:|→-]){0,40}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\\n\\\\]{0,80}|[A-Za-z\\d+/=]{16,})' +
  '|[^\\n]{0,20}\\n[^\\n]{0,120}?[A-Za-z\\d+/=]{60,}){0,2000}' +
  '(?:(?:\\\\n|\\r?\\n)[A-Za-z\\d+/=]{1,15}(?=$|["\\r\\n]))?)', 'y')

const URL_PASSWORD = /:\/\/[^\s:/?#"'<>[\]]{0,128}:(?!\d{1,5}[/?#,])(?![$<{*]{2}|\$[A-Z_]+@|[<{])(?<secret>[^\s"<>]{1,256}?)@(?![^\s/@"'<>]{0,64}@)/dy
const WEBHOOK = /:\/\/(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks|open\.feishu\.cn\/open-apis\/bot\/v2\/hook)\/(?<secret>[\w/-]{16,})/dy
const URL_TOKEN = /:\/\/(?<secret>[\w-]{24,256})@/dy
const CURL_USER = /curl [^\n]{0,200}?(?<= )(?:-u|--user)[ =]?["']?[^\s:]{1,64}:(?<secret>[^\s"'$][^\s"']{0,255})/dy
const MYSQL = /mysql[a-z]{0,5} [^\n]{0,200}?(?<= )-p["']?(?<secret>[^\s"'$][^\s"']{0,255})/dy

// Finding a short literal is many times faster than trying each whole pattern at each position.
const HINT = /sk-|[sr]k_[lt]|whs|gh[pousr]_|hub_pat|gl[prdc][abt]|xox|xapp|A[KS][IL]|LTAI|AIz|ya29|GOC|npm_|hf_|gsk_|xai-|pypi-|eyJ|-BEG|:\/\/|curl |mysq/g
const BY_HINT: Record<string, { back?: number, patterns: RegExp[] }> = {
  '-BEG': { back: 4, patterns: [PEM] },
  '://': { patterns: [URL_PASSWORD, URL_TOKEN, WEBHOOK] },
  'hub_pat': { back: 3, patterns: [KEY] },
  'curl ': { patterns: [CURL_USER] },
  'mysq': { patterns: [MYSQL] },
}
const ANY_KEY = { back: 0, patterns: [KEY] }

/** A match of millions of characters would overflow the regular expression engine's stack. */
const LONGEST = 100_000

/** Secrets that their own shape gives away. */
export function shapedSecrets(text: string): Span[] {
  const spans: Span[] = []
  HINT.lastIndex = 0
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    const { back = 0, patterns } = BY_HINT[hint[0]] ?? ANY_KEY
    for (const pattern of patterns) {
      pattern.lastIndex = Math.max(0, hint.index - back)
      const match = pattern.exec(text.slice(0, hint.index + LONGEST))
      // A lone BEGIN line, as in code that looks for one, holds nothing.
      if (!match || (pattern === PEM && !/[A-Za-z\d+/=]{16}|-END/.test(match[0]))) continue
      const span = match.indices?.groups?.secret ?? [match.index, pattern.lastIndex]
      spans.push(span)
      // A command may hold other secrets before its password.
      if (pattern !== CURL_USER && pattern !== MYSQL) HINT.lastIndex = Math.max(HINT.lastIndex, span[1])
      break
    }
  }
  return spans
}

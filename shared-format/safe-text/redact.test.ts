import * as fc from 'fast-check'
import { hostile, seeded } from '../../test/safe-text/hostile.ts'
import { example } from '../../test/safe-text/judge.ts'
import { fileName } from './file-name.ts'
import { excerpt, linkAlias, plainLine, propertyText, safeLine } from './line.ts'
import { codeBlock, codeSpan, safeMarkdown } from './markdown.ts'
import { mermaidLabel } from './mermaid.ts'
import { clip, redact } from './redact.ts'

const body = length => 'Zq7'.repeat(length).slice(0, length)
const pem = edge => `-----${edge} RSA PRIVATE` + ' KEY-----'

const KEYS = [
  ...['sk-', 'sk-proj-', 'sk-ant-api03-', 'sk_live_', 'rk_test_', 'whsec_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'xapp-1-', 'AIza', 'ya29.',
    'GOCSPX-', 'npm_', 'hf_', 'gsk_', 'xai-', 'LTAI', 'AKID', 'AKLT'].map(prefix => prefix + body(36)),
  'AKIA' + body(16).toUpperCase(),
  ['eyJ' + body(20), 'eyJ' + body(700), body(43)].join('.'),
  [pem('BEGIN'), body(64), body(64), pem('END')].join('\n'),
  [pem('BEGIN'), body(64), body(9), pem('END')].join('\\n'),
  [pem('BEGIN'), body(64), body(64)].join('\n'),
  [pem('BEGIN'), ...Array(40).fill(body(64)), pem('END')].join('\nkeys/id.pem:# '),
  [pem('BEGIN'), body(64), body(64)].join('\\n'),
]

// `§` stands for the secret.
const PLACES = [
  'postgres://app:§@db.invalid/prod', 'redis://:§@h', 'https://u:a@§@h.invalid', 'https://e.invalid/?a=1&access_token=§&b=2',
  'https://e.invalid/?X-Amz-Signature=§', 'https://e.invalid/?key=§#top', 'Authorization: Bearer §', '-H "authorization: Basic §" -v',
  '{"Authorization":"Bearer §"}', 'Cookie: §', 'x-api-key: §', 'password = "§"', "password: '§',", 'DB_PASSWORD=§', 'export DB_PASS=§ && run',
  '{"clientSecret": "§"}', '{\\"password\\":\\"§\\"}', 'password: §\nuser: a', 'run --password § --fast', 'run --token=§', 'my password is §.',
  '密码是 §', '密码：§，谢谢', '数据库密码为§。', '密码是“§”', '**Password:** §', '**Password**: `§`', '<password>§</password>', 'Server=a;Pwd=§;Uid=b',
  'aws_secret_access_key = §', '_authToken=§', 'token: §', 'password: str = "§"', 'curl -u me:§ x', 'mysql -u root -p§ db', 'API key: §',
  'env["API_KEY"] = "§"', 'log in with password § now',
]
const planted = place => place.replace('§', place.startsWith('Cookie') ? `a=b; id=${body(14)}` : body(14))

test.each(KEYS.map(key => [key.slice(0, 12), key]))('a key that starts with %j is redacted', (_, key) => {
  expect(redact(`use ${key} for it`)).toBe('use [redacted] for it')
  expect(redact(`a\\n${key}"`)).toBe('a\\n[redacted]"')
})

test.each(PLACES)('%s loses only its secret', place => {
  const result = place.replace(/(?:a@)?§/, '[redacted]')
  expect(redact(planted(place))).toBe(result)
  expect(redact(result)).toBe(result)
})

test.each(['password = "x"', 'DB_PASSWORD=x', '--password x', 'my password is x', '密码是 x', '密码：x', 'password: swordfish', 'password="a b\\" c"'])(
  'even a weak password goes: %s', text => expect(redact(text)).toMatch(/\[redacted\]"?$/))

test.each([
  example('ordinary code that names a token').answer, 'password: string', 'token = getToken()', 'apiKey: process.env.X', 'max_tokens=4096',
  '密码是否正确', 'password = os.environ["P"]', 'connect(password=pw, user=u)', 'self.password = password', 'if (password === other) {', 'DB_PASSWORD=${DB_PASSWORD}',
  'API_KEY=<your key>', 'api_key = "your-api-key"', 'the password is wrong', 'The password is stored in a vault', 'password: Optional[str] = None',
  'getpass("Password: ")', 'eos_token = "<|endoftext|>"', 'key: "user-2024-01"', 'PWD=/home/a', 'http://localhost:3000/@scope/pkg', 'git@host:a/b',
  'task-management-system-for-2024', 'sk-learn-is-a-library', 'Authorization: Bearer ${token}', 'const cookie = req.headers.cookie', 'pass: 12, fail: 0',
  `if (line === '${pem('BEGIN')}') return parse(line)`, '--password-file a.txt', 'token: 0x1f', 'password: z.string().min(8),', 'secret: true',
  'Password: must be long', 'author: someone2024', 'sort?key=name', 'a secret sauce', 'def read(name, pwd=None):', 'set(privateKey: Uint8Array): void',
  'the secret: start small',
])('%s is left alone', text => expect(redact(text)).toBe(text))

test('a key-like run of ten million characters does not throw', () => {
  expect(redact(`sk-${body(1e7)}`).startsWith('[redacted]')).toBe(true)
})

test('clip leaves what fits, and cuts between characters', () => {
  expect(clip('abc', 3)).toBe('abc')
  expect(clip('abcd', 3)).toBe('ab…')
  expect(clip('a👩‍👩‍👧bc', 6)).toBe('a…')
})

test('a secret at the edge of what clip reads stays hidden when earlier ones shrink the text', () => {
  const first = `sk-${body(400)} `
  for (let gap = 0; gap < 700; gap++) expect(clip(`${first}${'.'.repeat(gap)} a://u:${body(30)}@h ${'x'.repeat(999)}`, 100)).not.toContain('Zq')
})

test('a secret on a later line stays hidden at every cut through it', () => {
  for (const secret of [...KEYS, ...PLACES.map(planted)]) {
    const text = `first line\n${secret}\nlast line`
    const leaks = Array.from(text, (_, max) => redact(clip(text, max))).filter(cut => /Zq|ZQ/.test(cut))
    expect(leaks.slice(0, 1)).toEqual([])
  }
})

test('no function lets any part of a secret through, wherever it cuts', () => {
  const cutters = [excerpt, plainLine, safeLine, linkAlias, mermaidLabel, codeSpan, (text, max) => redact(clip(text, max)),
    text => fileName(text, 'x'), text => propertyText(text), text => safeMarkdown(text), text => codeBlock(text)]
  return fc.assert(fc.property(fc.constantFrom(...KEYS, ...PLACES.map(planted)), hostile, fc.nat(900), fc.nat(150), (secret, noise, gap, max) => {
    const padding = (gap % 2 ? ' ' : '\0').repeat(gap)
    for (const cut of cutters) expect(cut(`${noise}\n${padding}${secret}\n. ${noise}`, max)).not.toMatch(/Zq|ZQ/)
  }), { ...seeded, numRuns: 600 })
})

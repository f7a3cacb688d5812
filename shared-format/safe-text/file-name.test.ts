import * as fc from 'fast-check'
import { hostile, seeded } from '../../test/safe-text/hostile.ts'
import { example } from '../../test/safe-text/judge.ts'
import { fileName, nameKey } from './file-name.ts'

test.each([
  [example('link-breaking title').title, 'F♯ (草稿) 2ˆ10 - notes'],
  ...example('titles that differ only in non-Latin words').titles.map(title => [title, title]),
  [example('long CJK title').title, example('long CJK title').title.slice(0, 40)],
  [example('password in a URL').prompt, 'connect to postgres-app-(redacted)@db.example.in'],
  ['C++: a/b', 'C++ - a-b'], ['../../etc/passwd', 'etc-passwd'], ['con.txt', '_con.txt'], ['README.md', 'README-md'], ['e\u0301', 'é'],
  ['Explain why the scheduler starves background workers', 'Explain why the scheduler starves background'],
  [' ... ', 'Untitled'],
])('%j is named %j', (title, name) => expect(fileName(title, 'Untitled')).toBe(name))

test('any title gives a legal, linkable and stable name', () => {
  const titles = fc.oneof(hostile, fc.string({ unit: 'binary', size: 'medium' }), fc.string({ unit: 'grapheme', size: 'medium' }))
  return fc.assert(fc.property(titles, titles, (title, fallback) => {
    const name = fileName(title, fallback)
    expect(name).toMatch(/^[^\p{Cc}*"\\/<>:|?#^[\]%]{1,48}$/u)
    expect(name).not.toMatch(/^[. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i)
    expect(new TextEncoder().encode(name).length).toBeLessThanOrEqual(120)
    expect(name.normalize('NFC').toWellFormed()).toBe(name)
    expect(fileName(name, 'x')).toBe(name)
  }), seeded)
})

test('names that one disk confuses share a key', () => {
  for (const [a, b] of [example('same title twice, differing in case').titles, ['é', 'E\u0301'], ['ΟΔΟΣ', 'οδοσ'], ['ẞ', 'ss']]) {
    expect(nameKey(a)).toBe(nameKey(b))
  }
  expect(nameKey('缓存')).not.toBe(nameKey('队列'))
})

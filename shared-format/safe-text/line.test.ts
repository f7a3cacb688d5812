import * as fc from 'fast-check'
import { Transformer } from 'markmap-lib'
import { hostile, seeded } from '../../test/safe-text/hostile.ts'
import { example, faults, parser, visible } from '../../test/safe-text/judge.ts'
import { displayWidth, excerpt, gist, promptLine, linkAlias, plainLine, propertyText, safeLine } from './line.ts'

test.each([
  example('brackets in a label').prompt, example('Mermaid keyword first').prompt, example('prompt that looks injected').prompt,
  '__init__', 'a * b * c', '#include <x>', '2**3**4 and f(*args, **kwargs)', 'src/**/*.ts or *.js', 'fns[0](x)', 'C:\\.config\\_a', '$5 | $10',
])('an excerpt keeps all of %s', text => expect(excerpt(text, 80)).toBe(text))

test.each([
  [example('prompt opening with a fence').prompt, 'x = 1 为什么？'],
  [example('ordinary rich answer').answer, 'Result n | ms 1 | 4 $$O(n \\log n)$$ fast see docs'],
  [example('remote image').answer, 'Done. status'],
  ['> **Use `a*b*c`**, *not* ~~this~~\r\n\r\n---\n```sh\n# keep **this**\n```', 'Use a*b*c, not this # keep **this**'],
  [`${' '.repeat(2000)}late`, 'late'],
])('the excerpt of %j', (text, result) => expect(excerpt(text, 80)).toBe(result))

test('width counts columns', () => {
  expect(['abc', '中文', '👩‍👩‍👧', '🇨🇳', '❤️', 'e\u0301', 'Кэш', '👩‍👩‍👧'.repeat(99)].map(displayWidth)).toEqual([3, 4, 2, 2, 2, 1, 3, 198])
  expect([plainLine('中文字符', 8), plainLine('中文字符', 7), plainLine('👩‍👩‍👧👩‍👩‍👧', 3)]).toEqual(['中文字符', '中文字…', '👩‍👩‍👧…'])
})

test('a line fits, is well formed, and is not changed by a second pass', () => {
  return fc.assert(fc.property(fc.oneof(hostile, fc.string({ unit: 'grapheme' })), fc.nat(60), (text, max) => {
    for (const line of [plainLine(text, max), excerpt(text, max)]) {
      expect(displayWidth(line)).toBeLessThanOrEqual(max)
      expect(line.isWellFormed() && !/[\r\n]/.test(line)).toBe(true)
      expect(plainLine(line, max)).toBe(line)
    }
  }), seeded)
})

test('a safe line is inert and reads the same wherever it stands', () => {
  const places = ['§', '### §', '- §', '| h |\n|---|\n| § |', '**§**', '[§](https://e.invalid)']
  return fc.assert(fc.property(hostile, fc.constantFrom(...places), (text, place) => {
    const plain = plainLine(text, 500).replaceAll('\u200b', '').replace(/ +/g, ' ').trim()
    fc.pre(plain !== '')
    const markdown = place.replace('§', () => safeLine(text))
    expect(faults(markdown)).toEqual([])
    expect(visible(markdown)).toBe(place.startsWith('|') ? `h ${plain}` : plain)
  }), seeded)
})

test('Markmap shows a safe line as text and asks for no assets', () => {
  const markmap = new Transformer()
  return fc.assert(fc.property(hostile, text => {
    const { root, features } = markmap.transform(`# root\n\n- ${safeLine(`${text}.`)}\n- next`)
    expect(features).toEqual({})
    expect(root.children).toHaveLength(2)
    const { content } = root.children[0]
    expect(content).not.toContain('<')
    const shown = parser.utils.unescapeAll(content.replaceAll('\\', '\\\\'))
    expect(shown.replaceAll('\u200b', '')).toBe(plainLine(`${text}.`, 500).replaceAll('\u200b', ''))
  }), { ...seeded, numRuns: 500 })
})

test('an alias cannot leave its link, and a property is no link, tag or command', () => {
  expect(linkAlias(example('link-breaking title').title, 80)).toBe('F# ［草稿］ 2^10 ｜ notes')
  return fc.assert(fc.property(hostile, text => {
    expect(linkAlias(text, 60)).toMatch(/^[^[\]|\n`$\\]+$/)
    expect(linkAlias(text, 60)).not.toMatch(/<\S|%%|::/)
    expect(propertyText(text)).not.toMatch(/\[\[|\]\(|<%|:\/\/|\n|(?:^|\s)#\w|(<!--|%%) grove:/)
    expect(propertyText(propertyText(text))).toBe(propertyText(text))
  }), seeded)
})

test.each([
  ['Two causes:\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```sql\nSELECT 1\n```\n\n$$x^2$$\n\nFix the first.', 'Two causes: Fix the first.'],
  ['## Result\n\n- fast\n- small', 'Result · fast · small'],
  ['With refill rate $r$ and a price of $5 or $6, one caller gets at most:\n\n$$rt$$\n\nrequests.', 'With refill rate r and a price of $5 or $6, one caller gets at most…'],
  ['```sh\nls -la\n```', 'ls -la'],
  ['Run this:\n```sh\nnever closed', 'Run this:'],
])('the gist of %j is its prose', (answer, expected) => {
  expect(gist(answer, 100)).toBe(expected)
})

test.each([
  ['Is it enough?\n\n---\n\nContext, from my note', 'Is it enough?'],
  ['> a cache\n> in front\n\n为什么？', '为什么？'],
  ['> only a quote\n\n', 'only a quote'],
])('the line of the prompt %j is the user’s own words', (prompt, expected) => {
  expect(promptLine(prompt, 100)).toBe(expected)
})

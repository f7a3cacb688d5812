import * as fc from 'fast-check'
import { mergeText, reviseText } from './text.ts'

test.each([
  ['different lines', 'a\nb\nc', 'a!\nb\nc', 'a\nb\nc\nd', 'a!\nb\nc\nd'],
  ['one line', 'the cat sat for 2 hours', 'the ==cat== sat for 2 hours', 'the cat sat for 3 hours', 'the ==cat== sat for 3 hours'],
  ['Chinese', '缓存命中率很低，共两轮', '缓存==命中率==很低，共两轮', '缓存命中率很低，共三轮', '缓存==命中率==很低，共三轮'],
  ['one word, where the user wins', 'a red car', 'a blue car', 'a green car', 'a blue car'],
  ['the same change', 'a\nb', 'a\nB\nmine', 'a\nB', 'a\nB\nmine'],
  ['a line that the user deleted', 'a\nb c\nd', 'a\nd', 'a\nb c e\nd', 'a\nd'],
  ['a line that Grove deleted', 'a\nb c\nd', 'a\nb mine c\nd', 'a\nd', expect.stringContaining('mine')],
  ['the end of one line', 'a', 'a ^ref\n\nmine', 'a!', 'a! ^ref\n\nmine'],
  ['a placeholder', 'q\nrunning', 'q\nslow', 'q\nFirst\n\nSecond', 'q\nslow\nFirst\n\nSecond'],
  ['text added under a growing block', 'q', 'q\n\nmine', 'q\n\nanswer', 'q\n\nanswer\n\nmine'],
])('merges edits to %s', (_, ancestor, user, grove, merged) => {
  expect(mergeText(ancestor, user, grove)).toEqual(merged)
})

test("keeps the user's side of texts too different to compare", () => {
  const text = seed => Array.from({ length: 20_000 }, (_, i) => `line ${(i * seed) % 977}`).join('\n')
  expect(mergeText(text(3), text(5), text(7))).toContain(text(5).slice(20, -20))
})

test('with no ancestor, adds new lines and does not repeat corrected ones', () => {
  const user = 'Why is the ==build== slow?\n\nmine'
  expect(reviseText(user, 'Why is the build slow?\n\nIt compiles twice.', [], () => false)).toBe(`${user}\nIt compiles twice.`)
})

test('never loses a word that the user added', () => {
  const text = fc.array(fc.constantFrom('a ', 'b ', 'c ', '\n', '\n\n', '树'), { maxLength: 14 })
  return fc.assert(fc.property(text, text, text, fc.nat(), (ancestor, user, grove, at) => {
    const edited = user.toSpliced(at % (user.length + 1), 0, ' MINE ').join('')
    expect(mergeText(ancestor.join(''), edited, grove.join('')).split('MINE')).toHaveLength(2)
  }), { seed: 1, numRuns: 2000 })
})

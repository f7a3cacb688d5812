import { turnAt } from './note-text.ts'
import { quoted, titleOf, withContext } from './question.ts'

const NOTE = ['# Title', '<!-- grove:turn-9 ab1 -->', '## 9', '*details* ^turn-9', '', '<!-- grove:turn-10 ab2 -->', 'See `<!-- grove:turn-3 x -->`.']

test.each(['\n', '\r\n'])('a line belongs to the turn whose marker is above it (%j)', ending => {
  expect(NOTE.map((_, line) => turnAt(NOTE.join(ending), line))).toEqual([undefined, 9, 9, 9, 9, 10, 10])
  expect(quoted(NOTE.slice(0, 4).join(ending))).toBe('> # Title\n> ## 9\n> *details*\n\n')
})

test('a branch is named for the question, not for its quote or context', () => {
  expect(titleOf(withContext('Is [[Money/Budget|our budget]] enough for [[Redis]]?', ['Context']))).toBe('Is our budget enough for Redis?')
  expect(titleOf(`${quoted('a cache\nin front')}为什么？`)).toBe('为什么？')
  expect(titleOf(quoted('only a quote'))).toBeUndefined()
})

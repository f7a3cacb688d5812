import { turnAt } from './note-text.ts'
import { promptLine } from '../../shared-format/safe-text/line.ts'
import { quoted, withContext } from './question.ts'

const NOTE = ['# Title', '<!-- grove:turn-9 ab1 -->', '## 9', '*details* ^turn-9', '', '<!-- grove:turn-10 ab2 -->', 'See `<!-- grove:turn-3 x -->`.']

test.each(['\n', '\r\n'])('a line belongs to the turn whose marker is above it (%j)', ending => {
  expect(NOTE.map((_, line) => turnAt(NOTE.join(ending), line))).toEqual([undefined, 9, 9, 9, 9, 10, 10])
  expect(quoted(NOTE.slice(0, 4).join(ending))).toBe('> # Title\n> ## 9\n> *details*\n\n')
})

test('a branch is named for the question, not for its quote or context', () => {
  expect(promptLine(withContext('Is it enough?', ['Context']), 60)).toBe('Is it enough?')
  expect(promptLine(`${quoted('a cache\nin front')}为什么？`, 60)).toBe('为什么？')
})

import { cardHeight } from './size.ts'

const height = text => cardHeight(text, 400)

test('a CJK character is as wide as two Latin ones', () => {
  expect(height('树'.repeat(200))).toBe(height('a'.repeat(400)))
  expect(height('树'.repeat(200))).toBeGreaterThan(height('a'.repeat(200)))
})

test('only what shows takes room', () => {
  expect(height(`[[${'folder/'.repeat(30)}note#Turn 1|Open]]`)).toBe(height('Open'))
  expect(height('\\['.repeat(100))).toBe(height('x'.repeat(100)))
})

test('words wrap whole', () => {
  expect(height(`${'a'.repeat(25)} `.repeat(8))).toBe(height(Array(8).fill('a').join('\n')))
})

test('paragraphs, headings and lists take more than plain lines', () => {
  const line = 'word '.repeat(8).trim()
  expect(height('a\n\nb')).toBeGreaterThan(height('a\nb'))
  expect(height(`## ${line}`)).toBeGreaterThan(height(line))
  expect(height(`- ${line}`)).toBeGreaterThan(height(line))
})

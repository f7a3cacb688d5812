import * as fc from 'fast-check'
import { plainLine, safeLine } from '../../shared-format/safe-text/line.ts'
import { mermaidLabel } from '../../shared-format/safe-text/mermaid.ts'
import { MERMAID_VERSIONS, openPictures } from '../harness/pictures.ts'
import awkward from './awkward-text.json'
import { hostile } from './hostile.ts'

const TEXTS = [
  ...awkward.flatMap(({ title, titles, prompt, answer, answers }) => [title, titles, prompt, answer, answers].flat()).filter(Boolean),
  'call f(x) now', '1. first', '2) second', '- item', '+', '---', '===', '# head', '[t](u)', 'List<T>', '__init__', 'issue #12;', '%%{init: {}}%%',
  '<img src="http://e.invalid/x">', '"`quoted`"', 'www.e.invalid a@e.invalid', 'fa:fa-car', '$$x$$', 'a\\nb', "it's {a} | b; c!", '::icon(x)',
  'style a:#f00;', 'ﬂ°°60¶ßb¶ß', 'ﬂ°lt¶ß', '👩‍👩‍👧 ok',
]

// Wrapping moves spaces, and twins stand for their ASCII originals.
const reading = text => text.normalize('NFKD').replace(/[\s\u200b]/g, '')

let pictures
beforeAll(async () => {
  pictures = await openPictures()
  for (const text of await fc.sample(hostile, { seed: 3, numRuns: 90 })) TEXTS.push(`${text}.`)
})
afterAll(() => pictures.close())

test.each(MERMAID_VERSIONS)('Mermaid %s draws every label in full and fetches nothing', async version => {
  for (let start = 0; start < TEXTS.length; start += 30) {
    const texts = TEXTS.slice(start, start + 30)
    const source = ['mindmap', `  root["${mermaidLabel(' ', 60)}"]`, ...texts.map((text, index) => `    n${index}["${mermaidLabel(text, 60)}"]`)]
    const { labels, error, requests } = await pictures.mermaid(source.join('\n'), { version })
    expect({ error, requests }).toEqual({ requests: [] })
    expect(labels.map(reading)).toEqual(['…', ...texts.map(text => plainLine(text, 60))].map(reading))
  }
})

test('Markmap draws every line in full and fetches nothing', async () => {
  const { root, requests } = await pictures.outline(`# Root\n\n${TEXTS.map(text => `- ${safeLine(text, 60)}\n`).join('')}`)
  expect(root.children.map(node => reading(node.text))).toEqual(TEXTS.map(text => reading(plainLine(text, 60))))
  expect(requests).toEqual([])
})

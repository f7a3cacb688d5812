import { MERMAID_VERSIONS, openPictures } from './pictures.ts'

let pictures

beforeAll(async () => { pictures = await openPictures() })
afterAll(() => pictures.close())

test('a canvas shows link aliases, and says which cards cut their text off', async () => {
  const card = (id, x, text) => ({ id, type: 'text', x, y: 0, width: 300, height: 100, text })
  const nodes = [card('short', 0, '**缓存** [[DSH/a#^t1|Open]]'), card('long', 400, 'many words '.repeat(40))]
  const { cards: [short, long], requests } = await pictures.canvas(JSON.stringify({ nodes, edges: [] }))
  expect(short).toEqual({ id: 'short', text: '缓存 Open', spare: 44 })
  expect(long.spare).toBeLessThan(0)
  expect(requests).toEqual([])
})

test.each(MERMAID_VERSIONS)('Mermaid %s gives the drawn labels, or its error', async version => {
  const long = 'a label that is long enough to be wrapped over several lines'
  const drawn = await pictures.mermaid(`mindmap\n  r["Root"]\n    a["缓存"]\n    b["${long}"]`, { version })
  expect(drawn.labels).toEqual(['Root', '缓存', long])
  expect((await pictures.mermaid('mindmap\n  one\n  two', { version })).error).toMatch(/root/)
})

test('an outline gives its tree, and what it tries to load is recorded and blocked', async () => {
  const { root, page, requests } = await pictures.outline('# Root\n\n- a &amp; b\n  - 子\n- c <img src="http://picture.invalid/x.png">\n')
  expect(root).toEqual({ text: 'Root', children: [{ text: 'a & b', children: [{ text: '子', children: [] }] }, { text: 'c', children: [] }] })
  expect(await page.locator('.markmap-node').count()).toBe(4)
  expect(requests).toContain('http://picture.invalid/x.png')
})

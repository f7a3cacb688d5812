import { readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { parse } from 'yaml'
import { exportTree } from '../../shared-format/render/export.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { MERMAID_VERSIONS, mermaidBlocks, openPictures } from '../harness/pictures.ts'
import { scratch, writeFiles } from '../harness/paths.ts'
import awkward from '../safe-text/awkward-text.json'
import { parser } from '../safe-text/judge.ts'
import { createWorld, overlaps } from './world.ts'

let pictures
beforeAll(async () => (pictures = await openPictures()))
afterAll(() => pictures.close())

const flatten = node => [node.text, ...node.children.flatMap(flatten)]
const bullets = (outline: string) => outline.split('\n').filter(line => /^ *- /.test(line))

test('awkward titles make distinct, legal, linkable files inside the vault', async () => {
  const outside = scratch('outside')
  writeFiles(`${outside}/vault`, {})
  const world = await createWorld({ vault: `${outside}/vault`, cwd: '/srv/../..' })
  const titles = [...awkward.flatMap(({ title, titles }) => title ?? titles ?? []), '../../../escape', 'C:\\Windows\\x', 'CON', '.hidden', '...', ' ']
  const root = world.logs.create({ title: titles[0] }).turn('one')
  const forks = titles.map(title => root.fork().title(title).turn('two'))
  for (const title of titles) world.logs.create({ title }).turn('one')
  await world.sync()

  const paths = world.paths()
  expect(readdirSync(outside)).toEqual(['vault'])
  expect(new Set(paths.map(path => path.toLowerCase())).size).toBe(paths.length)
  expect(paths.flatMap(path => path.split('/')).filter(name => /[*"\\<>:|?#^[\]]|[. ]$|^CON(\.|$)/i.test(name) || Buffer.byteLength(name) > 255)).toEqual([])
  expect(world.brokenLinks()).toEqual([])
  const notes = forks.map(({ id }) => paths.find(path => world.files()[path].includes(`grove_session: ${id}`))!)
  expect(new Set(notes.map(dirname)).size).toBe(1)
  expect(notes.slice(0, 7).map(path => parse(world.files()[path].split('---\n')[1]).grove_title)).toEqual(titles.slice(0, 7))
})

test('awkward prompts and answers stay text in the note, the map, the outline and the canvas', async () => {
  const world = await createWorld()
  const root = world.logs.create({ title: 'Awkward' })
  const turns = [
    ...awkward.flatMap(({ prompt, answer, answers }) => (answers ?? [answer]).map(answer => ({ prompt, answer }))).filter(({ prompt, answer }) => prompt ?? answer),
    { prompt: '<img src="https://example.invalid/a"> ![[Diary]] #tag', answer: '- [ ] task\n\n<!-- grove:turn-1 -->\n%% hidden\n```js\nnever closed' },
  ].map(({ prompt = 'next', answer = 'fine' }) => ({ prompt, answer }))
  for (const turn of [...turns, 'last']) root.turn(turn)
  await world.sync()

  const note = world.read('/Awkward.md')
  const tokens = parser.parse(note.replace(/^---\n[^]*?\n---\n/, ''), {})
  expect(tokens.filter(({ tag, type, level }) => type === 'heading_open' && tag === 'h2' && level === 0)).toHaveLength(turns.length + 1)
  const html = parser.render(note)
  expect(html).toMatch(/<table>[^]*\$\$O\(n \\log n\)\$\$[^]*<strong>fast<\/strong>/)
  expect(html).not.toMatch(/<img|language-query/)
  expect(JSON.stringify(world.files())).not.toMatch(/<%|- \[ \]|[^\\]!\[\[|correct-horse/)

  for (const version of MERMAID_VERSIONS) {
    const { labels, error, requests } = await pictures.mermaid(mermaidBlocks(world.read('Map.md'))[0], { version })
    expect([error, requests, labels.length]).toEqual([undefined, [], turns.length + 2])
    expect(labels.join().normalize('NFKC').replaceAll(' ', '')).toMatch(/rows\[0\]emptyafterload\(\).*mindmapofVec<String>andstd::vec/)
  }

  const outline = await pictures.outline(world.read('Outline.md'))
  expect([outline.requests, flatten(outline.root).length]).toEqual([[], bullets(world.read('Outline.md')).length + 1])

  const canvas = await pictures.canvas(world.read('Awkward.canvas'))
  expect([canvas.requests, canvas.cards.filter(({ spare }) => spare < 0), overlaps(world.canvas('Awkward.canvas'))]).toEqual([[], [], []])
})

test('a secret anywhere in a log reaches no file, name or export, at any level', async () => {
  const key = ['sk', 'a1B2c3D4'.repeat(4)].join('-')
  const world = await createWorld({ settings: { level: 'full' }, cwd: `/srv/${key}` })
  const root = world.logs.create({ title: `Use ${key}` })
  const tools = [
    { name: 'write', args: { file_path: `${key}.txt` }, result: `${'x '.repeat(1990)}${key}` },
    { name: 'ask_user_question', args: { questions: [{ id: 'a', question: key, options: [{ label: key }] }] } },
  ]
  root.turn({ prompt: `${'word '.repeat(22)}${key}`, reasoning: key, answer: `密码是 ${key.slice(3)}`, tools })
  root.append('future/thing', { key })
  const turn = root.begin(key)
  turn.subagent({ label: key, prompt: key, answer: key })
  turn.finish(undefined, { kind: 'error', error: { message: `Bad key ${key}` } }).fork(1).title(key).turn(key)
  world.grove.annotations.change(root.id, () => ({ note: key, turnNotes: { 1: key }, mark: { kind: 'kept', reason: key } }))
  await world.sync()

  const { forest, cache } = world.grove
  const context = { words: fileWords.en, level: 'full', items: turn => cache.items(turn) }
  const exports = ['mindmap', 'outline', 'canvas', 'json'].map(format => exportTree(forest.tree(root.id), format, context))
  const all = JSON.stringify([world.files(), exports])
  expect(all).toContain('redacted')
  expect(all.match(/.{0,60}a1B2.{0,20}/g)).toBeNull()
})

test('a large tree is split into diagrams that draw, and its outline drops nothing however deep the forks go', async () => {
  const world = await createWorld({ dialect: 'v4' })
  const root = world.logs.create({ title: 'Large' })
  for (let turn = 1; turn <= 40; turn++) root.turn(`Q${turn}`)
  for (let n = 0; n < 34; n++) root.fork(1).title(`Wide ${n}`)
  for (let n = 0, log = root.fork(2); n < 30; n++) log = log.turn(`D${n}`).fork()
  await world.sync()

  const diagrams = mermaidBlocks(world.read('Map.md'))
  const drawn = []
  for (const [n, diagram] of diagrams.entries()) {
    const { labels, error } = await pictures.mermaid(diagram, { version: MERMAID_VERSIONS[n % 2] })
    expect([error, labels.length <= 32]).toEqual([undefined, true])
    drawn.push(...labels)
  }
  const words = new Set(drawn.flatMap(label => label.match(/Q\d+|D\d+|Wide \d+/g) ?? []))
  expect([words.size, diagrams.length < 16]).toEqual([40 + 34 + 30, true])

  const { root: top } = await pictures.outline(world.read('Outline.md'))
  expect(flatten(top)).toHaveLength(bullets(world.read('Outline.md')).length + 1)
  expect(flatten(top).filter(text => text.startsWith('Answer to'))).toHaveLength(70)
  expect([overlaps(world.canvas('Large.canvas')), world.brokenLinks()]).toEqual([[], []])
})

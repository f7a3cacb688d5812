import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createZstdCompress, zstdCompressSync } from 'node:zlib'
import { buffer } from 'node:stream/consumers'
import * as fc from 'fast-check'
import { fixtureLog } from '../../test/fixtures/fixtures.ts'
import { logBuilder } from '../../test/harness/logs.ts'
import { decompress, loadDecoder } from './frames.ts'
import { foldFile } from './log-file.ts'
import { rawEventReader } from './raw-event.ts'
import { withoutBulk } from './unread.ts'

const folder = mkdtempSync(join(tmpdir(), 'grove-logs-'))
beforeAll(loadDecoder)
afterAll(() => rmSync(folder, { recursive: true }))

const plain = value => JSON.parse(JSON.stringify(value))
const whole = (path: string) => plain(foldFile(path).fold.turns)

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

function built(options): string {
  const root = logBuilder(mkdtempSync(join(folder, 'home')), { paced: true, ...options }).create({ title: '缓存' })
  root.turn({ prompt: '为什么慢？', tools: [{ name: 'write', args: { file_path: 'a.js' } }] }).turn('two').compact('Summary')
  return root.fork().turn('三').turn('four').path
}

const logs = () => [fixtureLog('fork'), fixtureLog('subagents'), built({ dialect: 'v4' }), built({ dialect: 'v4', zstd: false }), built({ zstd: false })]

test('a log read in any pieces folds as it does in one', () =>
  fc.assert(fc.property(fc.constantFrom(...logs()), fc.array(fc.nat(), { maxLength: 12 }), (source, cuts) => {
    const bytes = readFileSync(source)
    const turns = []
    let resume
    for (const cut of [...cuts.map(cut => 400 + cut % (bytes.length - 400)).sort((a, b) => a - b), bytes.length]) {
      const { fold, cursor } = foldFile(file(source.endsWith('zstd') ? 'growing.jsonl.zstd' : 'growing.jsonl', bytes.subarray(0, cut)), resume)
      turns.splice(fold.state.count - fold.turns.length, Infinity, ...plain(fold.turns))
      resume = plain({ cursor, state: fold.state })
    }
    expect(turns).toEqual(whole(source))
    expect(resume.state).toEqual(plain(foldFile(source).fold.state))
  }), { seed: 1, numRuns: 150 }))

test('damage anywhere gives a named error or the turns before it, never other text', () => {
  const source = fixtureLog('main')
  const answers = whole(source).flatMap(({ items }) => items.map(({ text }) => text))
  return fc.assert(fc.property(fc.nat(), fc.integer({ min: 1, max: 255 }), (at, flip) => {
    const bytes = readFileSync(source)
    bytes[at % bytes.length] ^= flip
    let turns
    try {
      turns = whole(file('damaged.jsonl.zstd', bytes))
    } catch (error) {
      return expect(error.message).toMatch(/corrupt|not a DSH session log|limit/)
    }
    expect(answers).toEqual(expect.arrayContaining(turns.flatMap(({ items }) => items.map(({ text }) => text))))
  }), { seed: 2, numRuns: 500 })
})

test('any payload in any event is folded or kept as unknown', () => {
  const rows = readFileSync(built({ zstd: false, paced: false }), 'utf8').trim().split('\n').map(line => JSON.parse(line))
  return fc.assert(fc.property(fc.nat(), fc.jsonValue(), (at, data) => {
    const changed = 1 + at % (rows.length - 1)
    const text = rows.map((row, n) => JSON.stringify(n === changed ? { ...row, data } : row)).join('\n')
    expect(whole(file('odd.jsonl', text)).length).toBeGreaterThanOrEqual(3)
  }), { seed: 3, numRuns: 300 })
})

describe.each(['v0', 'v4'])('the chunks that a message of %s lists', dialect => {
  const rowsIn = (path: string) => readFileSync(path, 'utf8').trim().split('\n').map(line => JSON.parse(line))

  test('are left out with no effect on the turns, whatever else looks like them', () => {
    const rows = rowsIn(built({ dialect, zstd: false }))
    const texts = fc.array(fc.constantFrom(',"stream":[', ',"sourceEventSeqs":[', ']},"surfaceOp":"append"}', '"', '\\', ',', '缓'), { maxLength: 5 }).map(parts => parts.join(''))
    const extras = fc.dictionary(fc.constantFrom('a', 'stream', 'sourceEventSeqs', 'surfaceOp'), fc.oneof(fc.jsonValue(), fc.array(fc.jsonValue(), { maxLength: 2 })))
    const order = fc.shuffledSubarray(['turn', 'step', 'message', 'usage', 'stream'], { minLength: 4 })
    return fc.assert(fc.property(texts, extras, order, (text, extra, keys) => {
      const changed = rows.map(row => {
        if (row.type !== 'assistant/message') return row
        const data = { ...row.data, message: { ...row.data.message, content: [{ type: 'text', text, ...extra }], ...extra } }
        return { ...row, data: Object.fromEntries(keys.includes('message') ? keys.map(key => [key, data[key]]) : Object.entries(data)) }
      })
      // An indented row is parsed whole.
      const [short, long] = ['', ' '].map(indent => whole(file('chunks.jsonl', changed.map(row => `${indent}${JSON.stringify(row)}\n`).join(''))))
      expect(short).toEqual(long)
    }), { seed: 4, numRuns: 200 })
  })

  test('are there in the raw event', async () => {
    const path = built({ dialect, zstd: false })
    const message = rowsIn(path).findLast(({ type }) => type === 'assistant/message')
    expect((message.data.stream ?? message.sourceEventSeqs).length).toBeGreaterThan(0)
    expect(await rawEventReader()(path, message.seq)).toEqual(message)
  })
})

test.each(['v0', 'v4'])('the page\'s copy of a tool result of %s is left out with no effect on the turns, in any order of keys', dialect => {
  const tools = [{ name: 'read', args: { file_path: 'a.ts' }, result: 'The text', meta: { lines: [{ number: 1, text: 'The copy' }] } }]
  const { path } = logBuilder(mkdtempSync(join(folder, 'meta-')), { dialect, zstd: false }).create().turn({ prompt: 'Read it', tools })
  const rows = readFileSync(path, 'utf8').trim().split('\n').map(line => JSON.parse(line))
  const result = rows.find(({ type }) => type === 'tool/result')
  expect(withoutBulk(Buffer.from(JSON.stringify(result)))).toMatch(/The text(?!.*The copy)/)

  const shuffled = keys => fc.shuffledSubarray(keys, { minLength: keys.length })
  const extras = fc.dictionary(fc.constantFrom('a', 'meta'), fc.constantFrom({}, { meta: {} }, '},"meta":{'))
  return fc.assert(fc.property(shuffled(['seq', 'time', 'data']), shuffled(['turn', 'message', 'meta']), extras, (outer, inner, extra) => {
    const inOrder = (keys, value) => Object.fromEntries(keys.map(key => [key, value[key]]))
    const data = inOrder(inner, { ...result.data, message: { ...result.data.message, ...extra } })
    const changed = { type: result.type, ...inOrder(outer, { ...result, seq: 1000, data }), sourceEventSeqs: [1], surfaceOp: 'append' }
    const [short, long] = ['', ' '].map(indent => whole(file('meta.jsonl', rows.map(row => `${indent}${JSON.stringify(row === result ? changed : row)}\n`).join(''))))
    expect(short).toEqual(long)
    expect(short[0].items).toContainEqual(expect.objectContaining({ result: 'The text' }))
  }), { seed: 5, numRuns: 200 })
})

test('a file that was replaced is read from its start', () => {
  const { fold, cursor } = foldFile(file('replaced.jsonl.zstd', readFileSync(fixtureLog('plan'))))
  const again = foldFile(file('replaced.jsonl.zstd', readFileSync(fixtureLog('main'))), { cursor, state: fold.state })
  expect(plain(again.fold.turns)).toEqual(whole(fixtureLog('main')))
})

test('the same log reads alike however it was saved', async () => {
  const text = [...decompress(readFileSync(fixtureLog('main')))].map(batch => batch.text.toString()).join('')
  const reversed = text.trim().split('\n').map(line => JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse()))).join('\n')
  const streamed = createZstdCompress()
  streamed.write(text.slice(0, 1000))
  streamed.end(text.slice(1000))
  const bytes = Buffer.from(text)
  const saved = [
    file('windows.jsonl', `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`),
    file('reordered.jsonl', reversed),
    file('unsized.jsonl.zstd', await buffer(streamed)),
    file('split.jsonl.zst', Buffer.concat([bytes.subarray(0, 777), bytes.subarray(777)].map(part => zstdCompressSync(part)))),
  ]
  for (const path of saved) expect(whole(path)).toEqual(whole(fixtureLog('main')))
})

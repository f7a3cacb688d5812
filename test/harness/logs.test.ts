import { existsSync, readFileSync } from 'node:fs'
import { createDsh } from './dsh.ts'
import { readBatches } from './log-file.ts'
import { logBuilder } from './logs.ts'
import { scratch } from './paths.ts'

const rowsOf = log => readBatches(log.path).flat()

function build(home, options) {
  const main = logBuilder(home, options).create({ title: 'Cache 缓存' })
  main.turn({ prompt: 'Why is it slow?', reasoning: 'Read first.', tools: [{ name: 'read', args: { file_path: 'a.js' } }], answer: '没有缓存。' })
  const second = main.begin('Delegate it')
  const child = second.subagent({ label: 'Audit', prompt: 'Audit a.js', forked: true })
  second.finish('Audited.').compact('First summary').turn('More').compact('Second summary')
  return { main, child, fork: main.fork(1).title('Other way').turn('Try a TTL') }
}

test.each([false, true])('real DSH opens and continues the v0 logs (paced: %s)', async paced => {
  const dsh = await createDsh()
  try {
    const { main, fork, child } = build(dsh.home, { cwd: dsh.workspace('研究 app'), paced })
    await dsh.start()
    expect((await dsh.sessions()).map(item => item.sessionId).sort()).toEqual([main.id, fork.id, child.id].sort())
    for (const log of [main, fork, child]) expect(await dsh.history(log.id)).toHaveLength(log.events)

    expect(await dsh.say(fork.id, 'Go on')).toEqual({ turn: 3, reason: { kind: 'completed' } })
    const sent = dsh.model.requests.at(-1).messages.map(message => message.text)
    expect(sent).toEqual(expect.arrayContaining(['Why is it slow?', '没有缓存。', 'Try a TTL', 'Go on']))
    expect(sent).not.toContain('Delegate it')

    await dsh.say(main.id, 'After compaction')
    expect(dsh.model.requests.at(-1).messages.slice(1, 3).map(message => message.text)).toEqual(['Second summary', 'After compaction'])

    const native = await dsh.fork(main.id, 1)
    const cut = (await dsh.history(native)).findIndex(event => event.type === 'session/end-seed')
    expect(rowsOf(fork)[0].seedLength).toBe(cut)
  } finally {
    await dsh.dispose()
  }
})

test('a v4 fork names no parent, and closes a cut turn after its marker', () => {
  const { main, fork } = build(scratch('logs'), { dialect: 'v4' })
  expect(rowsOf(fork)[0]).toMatchObject({ version: 4, isSeeded: true })
  expect(rowsOf(fork)[0]).not.toHaveProperty('parentSession')

  const events = rowsOf(main.fork(1, { midTurn: true })).slice(1)
  expect(events.map(event => event.seq)).toEqual(events.map((_, index) => index))
  expect(events.slice(0, -4)).toEqual(rowsOf(main).slice(1, events.length - 3))
  expect(events.slice(-4)).toMatchObject([
    { type: 'session/end-seed', data: { inherited: true } },
    { type: 'tool/result', data: { message: { role: 'tool', isError: true } } },
    { type: 'step/end' },
    { type: 'turn/end', data: { turn: 1, reason: { kind: 'forked' } } },
  ])
})

test('a seed fixes every byte, plain and compressed logs hold the same rows, and a log can be removed', () => {
  const [first, same, other, plain] = [{}, {}, { seed: 2 }, { zstd: false }].map(options => build(scratch('logs'), options).fork)
  expect(readFileSync(same.path)).toEqual(readFileSync(first.path))
  expect(other.id).not.toBe(first.id)
  expect(readFileSync(plain.path, 'utf8').trimEnd().split('\n').map(line => JSON.parse(line))).toEqual(rowsOf(first))
  first.remove()
  expect(existsSync(first.path)).toBe(false)
})

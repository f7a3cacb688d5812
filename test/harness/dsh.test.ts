import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createDsh } from './dsh.ts'
import { call, hold } from './model.ts'

let dsh
let project

beforeAll(async () => {
  dsh = await createDsh()
  project = dsh.workspace('app')
  await dsh.start()
})
afterAll(() => dsh.dispose())

const dataOf = async (id, type) => (await dsh.history(id)).filter(event => event.type === type).map(event => event.data)

test('a script drives real tools, with a title, a retry and cache hits', async () => {
  const id = await dsh.session(project)
  dsh.model.title('Write a file', 'First file')
  await dsh.say(id, 'Write a file', call('write', { file_path: 'a.txt', content: '你好' }), { text: 'Written.', failFirst: [503] })
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('你好')
  expect((await dataOf(id, 'session/title')).at(-1).title).toBe('First file')
  expect(await dataOf(id, 'llm/retry')).toHaveLength(1)
  const { message, usage } = (await dataOf(id, 'assistant/message')).at(-1)
  expect(message.content).toEqual([{ type: 'text', text: 'Written.' }])
  expect(usage.cacheReadTokens).toBeGreaterThan(usage.inputTokens)
})

test('a failed or cancelled script does not answer the next prompt, and a fork works after a kill', async () => {
  const id = await dsh.session(project)
  expect((await dsh.say(id, 'Fail', { error: 400 })).reason.kind).toBe('error')
  const held = hold()
  const turn = dsh.say(id, 'Wait', { text: 'Half', hold: held })
  await held.reached
  await dsh.cancel(id)
  expect((await turn).reason.kind).toBe('aborted')
  await dsh.say(id, 'Hello')
  expect((await dataOf(id, 'assistant/message')).at(-1).message.content[0].text).toBe('Answer to: Hello')

  await dsh.kill()
  await dsh.start()
  expect(await dsh.say(await dsh.fork(id, 1), 'Again')).toEqual({ turn: 2, reason: { kind: 'completed' } })
})

test('a headless run prints the scripted answer', async () => {
  dsh.model.on(/^Count/, 'Three.')
  expect(await dsh.headless('Count the files', project)).toContain('Three.')
})

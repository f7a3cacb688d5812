import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { createDriver } from './driver.ts'
import { call, type Model, startModel } from './model.ts'

let model: Model
beforeEach(async () => void (model = await startModel()))
afterEach(() => model.close())

const text = (text: string) => ({ type: 'text', text })

async function ask(messages: object[]) {
  const body = JSON.stringify({ model: 'm', system: 'Be brief. '.repeat(99), tools: [{ name: 'read', input_schema: {} }], messages })
  const response = await fetch(`${model.url}/v1/messages`, { method: 'POST', body, headers: { 'x-deepseek-harness-session-id': 's' } })
  return (await response.text()).split('\n\n').slice(0, -1).map(frame => {
    const [, name, data] = /^event: (.*)\ndata: (.*)$/.exec(frame)!
    expect(JSON.parse(data).type).toBe(name)
    return JSON.parse(data)
  })
}

test('the model follows a script in the messages protocol', async () => {
  model.on('Look', call('read', { path: 'a b' }, { reasoning: 'Let me see', text: 'One moment' }), 'Found it')
  const prompt = { role: 'user', content: [text('A reminder from DSH'), text('Look')] }
  const first = await ask([prompt])
  const joined = (field: string): string => first.map(({ delta }) => delta?.[field] ?? '').join('')
  expect(first.map(({ type, index = '' }) => type + index).filter((name, n, all) => name !== all[n - 1])).toEqual([
    'message_start', ...[0, 1, 2].flatMap(n => ['start', 'delta', 'stop'].map(step => `content_block_${step}${n}`)), 'message_delta', 'message_stop',
  ])
  const blocks = first.flatMap(event => event.content_block ?? [])
  expect(blocks).toEqual([{ type: 'thinking', thinking: '' }, text(''), { type: 'tool_use', id: expect.any(String), name: 'read', input: {} }])
  expect(['thinking', 'text', 'partial_json', 'stop_reason'].map(joined)).toEqual(['Let me see', 'One moment', '{"path":"a b"}', 'tool_use'])

  const result = { type: 'tool_result', tool_use_id: blocks[2].id, content: [text('Look, a file')] }
  const second = await ask([prompt, { role: 'assistant', content: blocks }, { role: 'user', content: [result] }])
  expect([second.map(({ delta }) => delta?.text ?? '').join(''), second.at(-2).delta]).toEqual(['Found it', { stop_reason: 'end_turn' }])
  expect([first, second].map(([start]) => start.message.usage.cache_read_input_tokens > 0)).toEqual([false, true])
  expect(model.requests[1]).toMatchObject({
    sessionId: 's', prompt: 'Look', tools: ['read'], messages: ['system', 'user', 'user', 'assistant', 'tool'].map(role => ({ role })),
  })
})

test('the driver answers a question and an approval over 0.2’s event stream, logged in', async () => {
  const results = []
  const cookies = new Set()
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.writeHead(303, { 'set-cookie': 'auth=1; HttpOnly' }).end()
    cookies.add(request.headers.cookie)
    results.push([request.url, (await json(request)).payload.args])
    response.end('{"result":{"ok":true}}')
  })
  server.on('upgrade', ({ url, headers }, socket) => {
    cookies.add(url === '/api/remote.mux' && headers.cookie)
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64')
    socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`)
    socket.once('data', () => {
      for (const value of [
        { type: 'ready', clientId: 'page' },
        { type: 'waterfall', event: 'approval/request', eventId: 'not ours', agentId: 'other', request: {} },
        { type: 'waterfall', event: 'approval/request', eventId: 'a', agentId: 's', request: {} },
        { type: 'waterfall', event: 'user-questions/request', eventId: 'q', agentId: 's', request: { questions: [{ id: 'colour' }] } },
      ]) {
        const frame = JSON.stringify({ type: 'item', value })
        socket.write(Buffer.concat([Buffer.from(frame.length < 126 ? [0x81, frame.length] : [0x81, 126, 0, frame.length]), Buffer.from(frame)]))
      }
      socket.once('data', () => socket.destroy())
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  try {
    const driver = createDriver(model)
    await driver.connect(`http://127.0.0.1:${server.address().port}/?token=t`)
    await driver.answer('s', 'Green')
    await driver.approve('s', 'rejected')
  } finally {
    server.close().closeAllConnections()
  }
  expect([...cookies]).toEqual(['auth=1'])
  expect(results).toEqual([['q', { answers: [{ id: 'colour', selected: ['Green'] }] }], ['a', 'rejected']]
    .map(([eventId, value]) => ['/api/$events/result', { clientId: 'page', eventId, outcome: { kind: 'result', value } }]))
})

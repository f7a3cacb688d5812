import { once } from 'node:events'
import { createServer } from 'node:http'
import { loopbackOrigin } from './addresses.ts'
import { post } from './post.ts'

let server, address

beforeEach(async () => {
  server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  address = { origin: `http://127.0.0.1:${server.address().port}`, token: 'abc' }
})
afterEach(() => server.close().closeAllConnections())

async function start(signal?: AbortSignal) {
  const answer = post(address, 'en', 'status', {}, signal)
  const [, response] = await once(server, 'request')
  return { answer, response }
}

test('a character that is split between two chunks stays whole', async () => {
  const { answer, response } = await start()
  const body = Buffer.from('"分支"')
  response.write(body.subarray(0, 2), () => response.end(body.subarray(2)))
  expect(await answer).toBe('分支')
})

test('only a refused connection counts as never sent', async () => {
  const { answer, response } = await start()
  response.write('{', () => response.destroy())
  await expect(answer).rejects.toMatchObject({ status: 0, code: 'connection-lost' })
  await once(server.close(), 'close')
  await expect(post(address, 'en', 'status', {})).rejects.toMatchObject({ status: 0, code: 'unreachable' })
})

test('cancelling closes the request, which is what stops a model call', async () => {
  const stop = new AbortController()
  const { answer, response } = await start(stop.signal)
  stop.abort()
  await Promise.all([expect(answer).rejects.toMatchObject({ name: 'AbortError' }), once(response, 'close')])
})

test.each([
  ['localhost:3080', 'http://localhost:3080'],
  ['http://127.0.0.1:3080/?token=x', 'http://127.0.0.1:3080'],
  ['http://[::1]:3080', 'http://[::1]:3080'],
  ['http://127.0.0.1@dsh.invalid', undefined],
  ['file://localhost/x', undefined],
  ['not an address', undefined],
])('the loopback origin of %s is %s', (typed, origin) => expect(loopbackOrigin(typed)).toBe(origin))

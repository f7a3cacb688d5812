import { tokenDoor } from './http.ts'

test('the token’s door takes the one address that DSH listens on as its Host, and no other', async () => {
  const door = tokenDoor(async () => ({ status: 200, body: '{}' }), 'key')
  const statusOf = async (host, authorization) =>
    (await door({ method: 'GET', url: new URL('http://localhost/grove/v1/status'), header: name => ({ host, authorization })[name], ownHost: '192.0.2.1:3080' })).status
  expect(await Promise.all([statusOf('192.0.2.1:3080', 'Bearer key'), statusOf('192.0.2.1:3080', ''), statusOf('192.0.2.2:3080', 'Bearer key')])).toEqual([200, 401, 403])
})

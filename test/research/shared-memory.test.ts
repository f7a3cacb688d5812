import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { launchChromium } from '../harness/browser.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveFetch, nameVault, readVault } from '../harness/grove.ts'
import { call } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { scratch, writeFiles } from '../harness/paths.ts'
import { openPictures } from '../harness/pictures.ts'
import { until } from '../harness/until.ts'
import { button, card, openDsh } from '../tab/world.ts'
import { violations } from '../view/axe.ts'

// One story, in order, on one real DSH. With GROVE_PICTURES set to a folder, it also takes the pictures for the docs.
let dsh: Dsh
let browser, page
let app: string, main: string, sibling: string
const vault = scratch('vault')
const pictures = process.env.GROVE_PICTURES
const errors: string[] = []

/** Each request as DSH sent it, on its way to the scripted model. */
const sent: { session: unknown, body: string }[] = []
const recorder = createServer(async (incoming, response) => {
  const body = await buffer(incoming)
  sent.push({ session: incoming.headers['x-deepseek-harness-session-id'], body: body.toString() })
  const { method, headers } = incoming
  request(dsh.model.url + incoming.url, { method, headers }, answer => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
    .on('error', () => response.destroy()).end(body)
})

const record = (args: object, reasoning?: string) => call('explore_tree_record', args, { reasoning })
const frontier = call('explore_tree', { action: 'frontier' })
const lastRequest = (id: string) => dsh.model.requests.findLast(({ kind, sessionId }) => kind === 'chat' && sessionId === id)
const lastResult = (id: string): string => lastRequest(id).messages.findLast(({ role }) => role === 'tool').text
const briefsIn = (id: string) => lastRequest(id).messages.filter(({ role, text }) => role === 'user' && text.includes('research tree. Quoted text'))
const tree = async () => (await groveFetch(dsh, `research?workspace=${encodeURIComponent(app)}`)).json()
const node = async (title: string) => (await tree()).nodes.find(node => node.title.includes(title))
const vaultFile = (name: string, text: string) => until(() => [readVault(vault)[`DSH/shop/shop - ${name}`]].find(file => file.includes(text)))
const countCards = () => page.getByRole('tree', { name: 'Research tree' }).getByRole('treeitem').count()
const details = () => page.getByRole('region', { name: 'Node details' })
const dialog = () => page.locator('dialog.grove-dialog')

async function act(title: RegExp, name: string, fill?: () => Promise<unknown>) {
  await card(page, title).click()
  await button(details(), name).click()
  if (!fill) return
  await fill()
  await button(dialog(), 'Save').click()
  await dialog().waitFor({ state: 'detached' })
}

/** Changes the research settings, and asks in new conversations until DSH has taken them up. */
function switchTo(research: object, isTakenUp: (id: string) => boolean): Promise<string> {
  nameVault(dsh.home, vault, { language: 'en', research })
  return until(async () => {
    const id = await dsh.session(app)
    await dsh.say(id, 'Hello')
    return isTakenUp(id) && id
  }, { interval: 400 })
}

beforeAll(async () => {
  await once(recorder.listen(0, '127.0.0.1'), 'listening')
  dsh = await createDsh({ env: { DEEPSEEK_BASE_URL: `http://127.0.0.1:${recorder.address().port}` } })
  app = dsh.workspace('shop')
  nameVault(dsh.home, vault, { language: 'en' })
  await dsh.install(packedPlugin().tarball)
  ;[browser] = await Promise.all([launchChromium(), dsh.start()])
})
afterAll(async () => {
  await browser?.close()
  await dsh.dispose()
  recorder.close().closeAllConnections()
})

test('one conversation records a dead end, and a sibling and a subagent are warned off it', async () => {
  main = await dsh.session(app)
  dsh.model.title('Find out why checkout takes four seconds.', 'Slow checkout')
  await dsh.say(main, 'Find out why checkout takes four seconds.',
    record({
      action: 'add', kind: 'question', title: 'Where does the time go?',
      children: [
        { kind: 'hypothesis', title: 'One query runs for each cart item', confidence: 0.7, children: [{ kind: 'evidence', title: '212 queries for a cart of 200', summary: 'From the slow-query log.' }] },
        { kind: 'hypothesis', title: 'The tax service is slow', children: [{ kind: 'evidence', title: 'Tax calls take 40 ms', summary: 'p99 over one day.' }] },
      ],
    }, 'Let me map this out. I suspect the price table is copied on every request. The delay might be caused by DNS lookups for the payment host.'),
    record({ action: 'link', from: 'n6', to: 'n5', edgeKind: 'contradicts' }),
    record({ action: 'link', from: 'n4', to: 'n3', edgeKind: 'supports' }),
    'I have two leads.')
  await dsh.say(main, 'Try a bigger connection pool.',
    record({ action: 'add', kind: 'dead_end', title: 'Raise the connection pool to 50', summary: 'Latency stayed at 4 s; the pool is never full.' }), 'No change.')

  const warning = /Do not try these again.*\n- n\d+ ✗ dead_end "Raise the connection pool to 50" because "Latency stayed at 4 s; the pool is never full."/
  sibling = await dsh.fork(main, 1)
  await dsh.rename(sibling, 'Second opinion')
  await dsh.say(sibling, 'What would you try?', frontier, 'Not the pool.')
  expect(lastResult(sibling)).toMatch(warning)

  dsh.model.on('Look for a fix.', frontier, 'Batch the queries.')
  await dsh.say(main, 'Ask a subagent.', call('subagent', { description: 'Find a fix', prompt: 'Look for a fix.', run_in_background: false }), 'It says to batch.')
  const subagent = dsh.model.requests.find(({ prompt }) => prompt === 'Look for a fix.').sessionId
  expect(subagent).not.toBe(main)
  expect(lastResult(subagent)).toMatch(warning)
  expect([main, sibling, subagent].flatMap(briefsIn)).toEqual([])
})

test('the vault draws it', async () => {
  const drawing = await openPictures()
  const canvas = await drawing.canvas(await vaultFile('Research.canvas', 'never full'), { width: 1500, height: 560 })
  const outline = await drawing.outline(await vaultFile('Research outline.md', 'never full'))
  if (pictures) await canvas.screenshot(join(pictures, 'research-canvas.png'))
  await drawing.close()
  expect(canvas.cards).toHaveLength(7)
  expect(JSON.stringify(outline.root)).toContain('Raise the connection pool to 50')
})

test('the user reopens it in the view, and the model reads the correction', async () => {
  page = await openDsh(browser, dsh, main, errors, { viewport: { width: 1680, height: 940 } })
  await page.getByRole('tab', { name: 'Grove' }).click()
  await button(page, 'Research').click()
  await card(page, /Raise the connection pool/).click()
  await details().getByText('Added').waitFor()
  expect(await violations(page, '.grove-research')).toEqual([])
  await act(/Raise the connection pool/, 'Reopen', () => dialog().getByLabel('Reason').fill('That ran against staging, which has no load.'))
  await card(page, /Reopened/).waitFor()

  await dsh.say(sibling, 'And now?', frontier, 'The pool after all.')
  expect(lastResult(sibling)).toMatch(/The user has corrected the tree.*\n- reopen: .*"Raise the connection pool to 50".*"That ran against staging, which has no load."/)
  expect(lastResult(sibling)).not.toContain('Do not try these again')
})

test('the user accepts, rejects, edits, moves, links, closes, undoes and forks', async () => {
  expect(await card(page, /price table/).count()).toBe(0)
  await button(page, '2 suggestions').click()
  await button(page, 'Fit to screen (f)').click()
  await act(/DNS lookups/, 'Reject')
  await card(page, /DNS lookups/).waitFor({ state: 'detached' })
  await button(page, 'Fit to screen (f)').click()
  await act(/price table/, 'Accept')
  await button(details(), 'Accept').waitFor({ state: 'detached' })
  await act(/price table/, 'Edit', () => dialog().getByLabel('Title').fill('Prices are copied for each request'))
  await act(/Prices are copied/, 'Move', () => dialog().getByLabel(/Where does the time go/).check())
  await act(/Prices are copied/, 'Link', async () => {
    await dialog().getByLabel('Relation').selectOption('refines')
    await dialog().getByLabel(/One query runs/).check()
  })
  await button(page, 'Fit to screen (f)').click()
  await act(/The tax service/, 'Close as…', async () => {
    await dialog().getByLabel('Outcome').selectOption('dead_end')
    await dialog().getByLabel('Reason').fill('It takes 1% of the time.')
  })
  const prices = await node('Prices')
  expect([prices, await node('DNS'), await node('tax service')]).toMatchObject([
    { standing: 'recorded', parentId: 'n2', updatedBy: 'user' }, { standing: 'rejected' }, { closeReason: 'dead_end', reason: 'It takes 1% of the time.' },
  ])
  expect((await tree()).edges).toContainEqual(expect.objectContaining({ from: prices.id, to: 'n3', kind: 'refines' }))

  await button(page, 'History').click()
  await button(page.getByRole('listitem').filter({ hasText: 'Rejected' }), 'Undo').click()
  await button(page, '1 suggestion').waitFor()
  await button(page, 'History').click()
  await card(page, /Raise the connection pool/).click()
  await details().getByText('Added').waitFor()
  if (pictures) await page.locator('.grove-view').screenshot({ path: join(pictures, 'research-view.png') })

  await button(details(), 'Fork from this turn').click()
  await dialog().getByRole('checkbox').first().uncheck()
  await button(dialog(), 'Fork').click()
  await dialog().waitFor({ state: 'detached' })
  await until(async () => (await dsh.sessions()).filter(({ parentSessionId, origin }) => parentSessionId === main && origin !== 'subagent').length === 2)
})

test('an edit made over a newer version warns first, and keeps what was typed', async () => {
  await card(page, /Where does the time go/).click()
  await button(details(), 'Edit').click()
  await dialog().getByLabel('Title').fill('Where do the four seconds go?')
  await dsh.say(sibling, 'Note that.', record({ action: 'update', id: 'n2', summary: 'Only large carts are slow.' }), 'Noted.')
  await button(dialog(), 'Save').click()
  await dialog().getByText('Only large carts are slow.').waitFor()
  await button(dialog(), 'Save').click()
  await dialog().waitFor({ state: 'detached' })
  expect(await node('four seconds go')).toMatchObject({ summary: 'Only large carts are slow.' })
})

test('search and filters narrow the tree, and the choices are remembered', async () => {
  await page.getByRole('searchbox').fill('staging')
  await page.getByRole('searchbox').press('Enter')
  await details().getByRole('heading', { name: 'Raise the connection pool to 50' }).waitFor()
  await button(page, 'Full').click()
  await button(page, 'Filters').click()
  await page.getByRole('combobox', { name: 'Conversation' }).selectOption({ label: 'Second opinion' })
  await until(async () => await countCards() === 4)
  await page.getByRole('combobox', { name: 'Conversation' }).selectOption('')
  await page.getByLabel('Hypothesis', { exact: true }).check()
  await page.getByLabel('Done', { exact: true }).check()
  await page.reload()
  await page.getByRole('tab', { name: 'Grove' }).click()
  await card(page, /The tax service/).waitFor()
  expect([await countCards(), await button(page, 'Full').getAttribute('aria-pressed'), errors]).toEqual([3, 'true', []])
})

test('the user imports explore_tree’s graph, and the vault follows every change', async () => {
  const nodes = { n1: { id: 'n1', kind: 'note', status: 'open', title: 'From before Grove', origin: 'user' } }
  writeFiles(app, { '.explore-tree/graph.json': JSON.stringify({ version: 2, nodes }) })
  await button(page, 'Trunk').click()
  await button(page, 'Import from explore_tree').click()
  for (const name of ['Research.canvas', 'Research outline.md']) {
    expect(await vaultFile(name, 'From before Grove')).toMatch(/It takes 1% of the time[^]*Prices are copied/)
  }
})

test('the brief comes only when turned on, and again only after a change', async () => {
  const id = await switchTo({ brief: true }, id => briefsIn(id).length > 0)
  expect(briefsIn(id)[0].text).toMatch(/"The tax service is slow".*because "It takes 1% of the time."/)
  expect(briefsIn(id)[0].text).not.toContain('DNS')
  await dsh.say(id, 'Go on')
  expect(briefsIn(id)).toHaveLength(1)
  await dsh.say(main, 'Wrap up.', record({ action: 'add', kind: 'conclusion', title: 'Batching the queries fixes it' }), 'Done.')
  await dsh.say(id, 'Anything new?')
  expect(briefsIn(id).map(({ text }) => text.includes('Batching'))).toEqual([false, true])
})

test('through all of that, each request began with the bytes of the one before, and the tools never differed', () => {
  const chats = sent.filter(({ body }) => body.includes('"explore_tree"'))
  const toolsOf = (body: string): string => JSON.stringify(JSON.parse(body).tools)
  const mine = chats.filter(({ session }) => session === main).map(({ body }) => body)
  expect(mine.length).toBeGreaterThanOrEqual(10)
  for (const [n, body] of mine.slice(1).entries()) {
    const messages = JSON.stringify(JSON.parse(mine[n]).messages).slice(0, -1)
    const [head, tail] = mine[n].split(messages)
    expect([body.startsWith(head + messages), body.endsWith(tail), tail.includes(toolsOf(body))]).toEqual([true, true, true])
  }
  const ours = new Set(chats.map(({ body }) => JSON.stringify(JSON.parse(body).tools.filter(tool => tool.function.name.startsWith('explore_tree')))))
  expect(ours.size).toBe(1)
  // docs/research.md gives their cost in tokens.
  expect(Buffer.byteLength([...ours][0])).toBeLessThan(3000)
})

test('model extraction makes one call for a new turn once it is on, and its ideas are suggestions', async () => {
  const isExtraction = ({ prompt }) => prompt.startsWith('You keep the notebook')
  const long = 'The image resizer runs inline and holds the request. '.repeat(5)
  await dsh.say(main, 'Before it is on.', long)
  // This returns once Grove has read that turn.
  await groveFetch(dsh, 'note', { method: 'POST', body: JSON.stringify({ sessionId: main, text: '' }) })
  await switchTo({ modelExtraction: true }, id => briefsIn(id).length === 0)
  dsh.model.on('You keep the notebook', '```json\n[{"kind":"hypothesis","title":"Inline resizing blocks checkout"},{"kind":"rumour","title":"x"}]\n```')
  await dsh.say(main, 'Anything else?', long)
  expect(await until(() => node('Inline resizing'))).toMatchObject({ standing: 'suggested', createdBy: 'model', sources: [{ session: main, turn: 6 }] })
  expect(dsh.model.requests.filter(isExtraction).map(({ prompt, tools }) => [prompt.includes('Anything else?'), tools])).toEqual([[true, []]])
})

test('one setting takes the tools away and brings them back, with no restart', async () => {
  const hasTools = (id: string): boolean => lastRequest(id).tools.some(name => name.includes('explore_tree'))
  await switchTo({ enabled: false, brief: true }, id => !hasTools(id) && briefsIn(id).length === 0)
  expect(await tree()).toMatchObject({ error: { code: 'research-off' } })
  const id = await switchTo({}, hasTools)
  expect(lastRequest(id).tools.filter(name => name.includes('explore_tree'))).toEqual(['explore_tree', 'explore_tree_record'])
  expect(dsh.output).not.toContain('grove:')
})

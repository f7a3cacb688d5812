// With no DSH running: a vault that `dsh-grove sync` wrote from the fixture home.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { copyFixtureHome } from '../fixtures/fixtures.ts'
import { launchChromium } from '../harness/browser.ts'
import { nameVault, readVault } from '../harness/grove.ts'
import { packedPlugin } from '../harness/pack.ts'
import { scratch, writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { openStandIn } from './stand-in.ts'

const TREE = 'Speed up the price service'
let browser, home, vault, obsidian, page

beforeAll(async () => {
  home = copyFixtureHome()
  vault = nameVault(home, scratch('vault'), { language: 'en' })
  execFileSync(process.execPath, [join(packedPlugin().dist, 'cli.js'), 'sync', '--home', home], { stdio: 'pipe' })
  browser = await launchChromium()
  obsidian = await openStandIn(browser, { vault, home })
  page = obsidian.page
})
afterEach(async () => {
  await page.keyboard.press('Escape')
  await page.evaluate(() => standIn.closeTabs())
  expect(obsidian.errors.splice(0)).toEqual([])
  expect(obsidian.requests).toEqual([])
})
afterAll(() => browser.close())

const rewrite = (path, change) => writeFileSync(join(vault, path), change(readFileSync(join(vault, path), 'utf8')))
const header = () => page.locator('.mod-active .view-header')
const node = text => page.locator('.markmap-node', { hasText: text })

test('the Markmap view keeps its folds and viewport when the file changes, and a node leads to its turn', async () => {
  const path = await obsidian.open(`${TREE} - Outline.md`)
  await page.getByLabel('Open as Markmap').click()
  await node('an index on id would help').waitFor()
  await obsidian.picture('markmap')
  await node('Why is the price service slow?').locator('circle').click()
  await node('an index on id would help').waitFor({ state: 'detached' })
  await page.getByLabel('Zoom out').click()
  await page.evaluate(() => sleep(100))
  const viewport = () => page.locator('.markmap > g').getAttribute('transform')
  const before = await viewport()

  rewrite(path, text => text.replace('- **1** Why is the price service slow?', '- A line of my own\n- **1** Why so slow?'))
  await node('A line of my own').waitFor()
  expect(await node('Why so slow?').getAttribute('class')).toContain('markmap-fold')
  expect(await node('an index on id would help').count()).toBe(0)
  expect(await viewport()).toBe(before)

  expect(await obsidian.menu(node('Added an LRU cache').locator('foreignObject'))).toContain('Fork here')
  await node('Added an LRU cache').locator('foreignObject').click({ position: { x: 1, y: 1 } })
  await header().getByText(`${TREE}#^turn-2`).waitFor()
})

test('HTML, pictures and scripts in an outline or a map stay text, and nothing is loaded', async () => {
  const picture = '<img src="http://localhost/a.png" onerror="window.ran = true">'
  writeFiles(vault, {
    'Odd outline.md': `---\r\ngrove_id: outline-1\r\nmarkmap:\r\n  extraJs: [http://localhost/a.js]\r\n---\r\n# Odd\r\n\r\n- ${picture}\r\n- ![a photo](http://localhost/b.png)\r\n- $x^2$ \`code\` [run](javascript:alert(1))\r\n`,
    'Odd map.md': `---\ngrove_id: map-1\n---\n\`\`\`mermaid\nmindmap\n  a["<img src='http://localhost/c.png'>"]\n    b["![x](http://localhost/d.png)"]\n\`\`\`\n\n\`\`\`mermaid\nmindmap\n  one\n  two\n\`\`\`\n`,
  })
  await obsidian.open('Odd outline.md')
  await obsidian.command('Open this outline or map as a mind map')
  await node(picture).waitFor()
  await node('a photo').waitFor()
  expect(await page.locator('.markmap :is(img, a)').count()).toBe(0)

  await obsidian.open('Odd map.md')
  await obsidian.command('Open this outline or map as a mind map')
  await page.getByText('Mermaid could not draw this map').waitFor()
  expect(await page.locator('.grove-diagrams svg').textContent()).toContain('img src=')
  expect(await page.locator('img, body > [id^=dgrove]').count()).toBe(0)
  expect(await page.evaluate(() => window.ran)).toBeUndefined()
})

test.each([['mermaid', 'light'], ['mermaid-11.4', 'dark']])('the Mermaid view pans, zooms and follows its file (%s)', async (mermaid, theme) => {
  const other = await openStandIn(browser, { vault, home, mermaid, theme })
  const path = await other.open(`${TREE} - Map.md`)
  await other.page.getByLabel('Open with pan and zoom').click()
  const diagram = other.page.locator('.grove-diagrams svg')
  await diagram.getByText('Rust').first().waitFor()
  await other.picture(`mermaid-${theme}`)
  const fitted = await diagram.boundingBox()
  expect(fitted.x + fitted.width).toBeLessThan(1280)

  await other.page.getByLabel('Zoom in').click()
  const zoomed = await diagram.boundingBox()
  expect(zoomed.width / fitted.width).toBeCloseTo(1.3)
  await other.page.mouse.move(300, 700)
  await other.page.mouse.down()
  await other.page.mouse.move(350, 700)
  await other.page.mouse.up()
  expect((await diagram.boundingBox()).x - zoomed.x).toBeCloseTo(50)

  const viewport = () => other.page.locator('.grove-diagrams').getAttribute('style')
  const before = await viewport()
  rewrite(path, text => text.replace('%% grove:end', `    mine${theme}["Mine${theme}"]\n%% grove:end`))
  await diagram.getByText(`Mine${theme}`).waitFor()
  expect(await viewport()).toBe(before)
  expect([...other.errors, ...other.requests]).toEqual([])
  await other.close()
})

test('a card still opens its turn, and an action says why it cannot run and keeps what was typed', async () => {
  await obsidian.status('DSH offline')
  await obsidian.open(`${TREE}.canvas`)
  const card = obsidian.card('2 · Add a cache')
  await obsidian.menu(card, 'Open in DSH')
  await obsidian.notice('DSH is not running')

  await obsidian.menu(card, 'Ask from here')
  await obsidian.modal.getByRole('textbox').fill('What about a CDN?')
  await obsidian.modal.getByRole('alert').getByText('DSH is not running').waitFor()
  expect(await obsidian.modal.getByRole('button', { name: 'Send' }).isDisabled()).toBe(true)
  await obsidian.picture('offline')
  await page.keyboard.press('Escape')
  await obsidian.menu(card, 'Ask from here')
  expect(await obsidian.modal.getByRole('textbox').inputValue()).toBe('What about a CDN?')
  await page.keyboard.press('Escape')

  await obsidian.menu(card, 'Open the full turn')
  await header().getByText(`${TREE}#^turn-2`).waitFor()
  expect(obsidian.sent).toEqual([])
})

test('a card gathers what points at it or is linked in it, and says what is missing', async () => {
  const [canvasPath, text] = Object.entries(readVault(vault)).find(([path]) => path.endsWith(`${TREE}.canvas`))
  const [one, two] = JSON.parse(text).nodes.filter(({ grove }) => grove.turn)
  const card = (id, y, rest) => ({ id, type: 'text', x: 600, y, width: 300, height: 80, ...rest })
  const arrow = (fromNode, toNode, rest) => ({ id: fromNode + toNode, fromNode, toNode, ...rest })
  writeFiles(vault, {
    'Budget.md': '---\nprivate: yes\n---\n# Money\n\n40 a month. See [[Diary]].\n',
    'Plan.md': '# Now\n\nShip it.\n\n# Later\n\nRewrite it.\n',
    'Diary.md': 'Dear diary',
    'Mine.canvas': JSON.stringify({
      nodes: [
        one, two, { ...one, id: 'copy', x: -500, text: 'A copy' },
        card('ask', 0, { text: 'Fits [[Budget|it]] and [[Plan#Now]]? Not `[[Diary]]` or [[Gone]].' }), card('loose', 100, { text: 'Loose' }),
        card('torn', 200, { text: 'Torn' }), card('hint', 300, { text: 'We use Postgres.' }), card('after', 400, { text: 'Afterthought' }),
        card('file', 500, { type: 'file', file: 'Budget.md' }), card('picture', 600, { type: 'file', file: canvasPath }),
      ],
      edges: [
        arrow(two.id, 'ask'), arrow('ask', 'hint', { fromEnd: 'arrow', toEnd: 'none' }), arrow('file', 'ask'), arrow('picture', 'ask'), arrow('ask', 'after'),
        arrow(one.id, 'torn'), arrow(two.id, 'torn'),
      ],
    }),
  })
  await obsidian.open('Mine.canvas')
  await obsidian.menu(obsidian.card('Loose'), 'Ask DSH')
  await obsidian.notice('Draw an arrow to this card')
  await obsidian.menu(obsidian.card('Torn'), 'Ask DSH')
  await obsidian.notice('arrows from several turns')
  expect(await obsidian.menu(obsidian.card('A copy'))).toEqual(expect.arrayContaining(['Fork here']))

  await obsidian.card('Fits').click()
  await obsidian.command('Ask DSH with the selected card')
  expect((await obsidian.modal.getByRole('textbox').inputValue()).split('\n\n---\n\n')).toEqual([
    'Fits [[Budget|it]] and [[Plan#Now]]? Not `[[Diary]]` or [[Gone]].',
    'Context, from my canvas:\n\nWe use Postgres.',
    'Context, from my note “Budget”:\n\n# Money\n\n40 a month. See [[Diary]].',
    'Context, from my note “Plan#Now”:\n\n# Now\n\nShip it.',
  ])
  await obsidian.notice(`${canvasPath}, Gone`)
})

test('an address that is not on this computer is refused, whether it is published or typed', async () => {
  const tooltip = () => page.locator('.grove-status').getAttribute('aria-label')
  writeFiles(home, { [`grove/hosts/${process.pid}.json`]: JSON.stringify({ origin: 'http://dsh.invalid:3080', token: 'abc', pid: process.pid }) })
  await until(async () => (await tooltip()).includes('does not connect to “http://dsh.invalid:3080”'))

  await page.evaluate(() => standIn.settings(false))
  await page.getByLabel('Token').fill('typed-token')
  await obsidian.modal.getByLabel('Address').fill('http://127.0.0.1.invalid')
  await page.keyboard.press('Tab')
  await obsidian.modal.getByText('does not connect to “http://127.0.0.1.invalid”').waitFor()
  expect(obsidian.sent).toEqual([])
})

test('of several running hosts it takes the one that writes this vault', async () => {
  const otherHome = scratch('home')
  const servers = await Promise.all([[process.pid, scratch('other')], [process.ppid, vault]].map(async ([pid, writes]) => {
    const server = createServer((_, response) => response.end(JSON.stringify({ state: 'current', vault: writes, sessions: 0, problems: [] })))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    writeFiles(otherHome, { [`grove/hosts/${pid}.json`]: JSON.stringify({ origin: `http://127.0.0.1:${server.address().port}`, token: `t${pid}`, pid }) })
    return server
  }))
  const other = await openStandIn(browser, { vault, home: otherHome })
  try {
    await other.status('DSH synced')
    servers[1].close()
    await other.status('DSH: another vault')
  } finally {
    await other.close()
    for (const server of servers) server.close()
  }
})

import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { rateLimit } from '../demo/rate-limit.ts'
import { launchChromium } from '../harness/browser.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveFetch, notesOf, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { hold } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { scratch, writeFiles } from '../harness/paths.ts'
import { mermaidBlocks, openPictures } from '../harness/pictures.ts'
import { until } from '../harness/until.ts'
import { violations } from '../view/axe.ts'
import { button, card, openDsh } from './world.ts'

// One story in order: each test goes on where the one before it ended.

let dsh: Dsh, browser: Browser, page: Page, vault: string
let main: string, sliding: string, redis: string, long: string
const errors: string[] = []
const AWKWARD = 'Is <b>a & b</b> "safe"? 限流'

const dialog = () => page.locator('dialog[open]')
const details = () => page.getByRole('region', { name: 'Details' })
const toast = (text: string | RegExp) => page.locator('.grove-toasts').getByText(text).waitFor()
const selected = () => page.locator('.grove-frame').getByRole('treeitem', { selected: true }).innerText()
const heading = (title: string | RegExp) => page.locator('[data-slot="conversation.session.header"]').getByText(title).first().waitFor()
const lineage = async (id: string) => (await groveFetch(dsh, `lineage?sessionId=${id}`)).json()
const isClean = async (selector = '.grove-tab') => expect(await violations(page, selector)).toEqual([])
const inView = async (text: string) => until(async () => {
  const box = await page.getByText(text, { exact: true }).first().boundingBox()
  return box.y > 0 && box.y < 500
})

async function openTab(id: string, view: string) {
  await page.evaluate(hash => location.hash = hash, `grove=${id}`)
  await heading((await lineage(id)).branch.title)
  await page.locator('.grove-turn-button').first().waitFor()
  await page.getByRole('tab', { name: 'Grove' }).click()
  await button(page, view).click()
}

async function pick(name: RegExp, modifiers: 'Shift'[] = []) {
  await button(page, 'Fit to screen (f)').click()
  await card(page, name).click({ modifiers })
}

beforeAll(async () => {
  const user = scratch('user')
  vault = join(user, 'Notes')
  const known = JSON.stringify({ vaults: { one: { path: vault, ts: 1 } } })
  writeFiles(user, { 'Notes/.obsidian/app.json': '{}', 'obsidian/obsidian.json': known, 'Library/Application Support/obsidian/obsidian.json': known })
  dsh = await createDsh({ env: { XDG_CONFIG_HOME: user, APPDATA: user, ...(process.platform === 'darwin' && { HOME: user }) } })
  const log = logBuilder(dsh.home, { cwd: dsh.workspace('long') }).create({ title: 'A long one' })
  for (let turn = 1; turn <= 70; turn++) log.turn(`Step number ${turn}`)
  long = log.id
  await dsh.install(packedPlugin().tarball)
  await dsh.start()
  ;[main, sliding, redis] = Object.keys(await rateLimit(dsh))
  browser = await launchChromium()
  page = await openDsh(browser, dsh, main, errors, { permissions: ['clipboard-read', 'clipboard-write'] })
})

afterEach(() => expect(errors.splice(0)).toEqual([]))

afterAll(async () => {
  await browser?.close()
  await dsh?.dispose()
})

test('/tree opens the tab, which offers the vault that Obsidian knows and fills it on one click', async () => {
  await until(async () => !(await lineage(main)).branch.unread)
  expect((await lineage(sliding)).branch.unread).toBe(true)
  await page.locator('textarea').fill('/tree')
  await page.keyboard.press('Enter')
  await page.getByText(/Grove writes about \d+ files/).waitFor()
  expect(await page.locator('textarea').inputValue()).toBe('')
  expect(readVault(vault)).toEqual({})
  await isClean()
  await button(page, 'Sync to “Notes”').click()
  await page.getByText('is up to date').waitFor()
  expect(notesOf(readVault(vault), main).join()).toContain('ready to merge')
  await button(page, 'Add the Obsidian plugin').click()
  await page.getByText('turn on “DSH Grove”').waitFor()
  expect(existsSync(join(vault, '.obsidian/plugins/dsh-grove/main.js'))).toBe(true)
  await button(page, 'Dismiss').click()
})

test('the keys walk, fold and zoom the tree, and a live turn leaves the viewport alone', async () => {
  await page.getByRole('tree', { name: 'Tree' }).press('Home')
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key)
  expect(await selected()).toContain('Sliding window instead')
  await until(async () => !(await lineage(sliding)).branch.unread)
  await page.keyboard.press(' ')
  expect(await selected()).toContain('+2')
  await page.keyboard.press(' ')
  await page.keyboard.press('f')
  const place = () => card(page, /^Sliding window instead/).boundingBox()
  const fitted = await place()
  await page.keyboard.press('-')
  expect((await place()).width).toBeCloseTo(fitted.width / 1.25, 0)
  await page.keyboard.press('+')
  const before = await place()
  await isClean()

  const held = hold()
  const turn = dsh.say(sliding, AWKWARD, { text: 'It is only text.', hold: held })
  await card(page, /Is <b>a & b<\/b>.*running/).waitFor()
  held.release()
  await turn
  await card(page, /It is only text/).waitFor()
  // This fork takes a lane to the left of the selected card, which moves in the layout.
  await dsh.rename(await dsh.fork(main, 3), 'Squeezed in')
  await card(page, /^Squeezed in/).waitFor({ state: 'attached' })
  const after = await place()
  expect([after.x - before.x, after.y - before.y, after.width - before.width].map(Math.abs).filter(shift => shift > 0.5)).toEqual([])
})

test('search finds a turn in another tree and goes to it', async () => {
  await page.getByRole('searchbox').fill('git reset')
  // Before the matches have come.
  await page.keyboard.press('Enter')
  await page.getByText('1 match').waitFor()
  await page.locator('[data-tone=match][aria-selected=true]', { hasText: 'How do I undo my last commit' }).waitFor()
  await isClean()
  await page.getByRole('searchbox').fill('限流')
  await page.getByRole('button', { name: /Sliding window instead · Turn 5/ }).click()
  await page.locator('[data-tone=match][aria-selected=true]', { hasText: AWKWARD }).waitFor()
  await page.getByRole('searchbox').fill('')
})

test('a note and a mark reach the vault; Shift-click compares, and saves the comparison', async () => {
  await pick(/^Sliding window instead/)
  await button(details(), 'Note').click()
  await dialog().getByRole('textbox').fill('Matches the pricing page')
  await isClean('dialog[open]')
  await button(dialog(), 'Save').click()
  await button(details(), 'Mark').click()
  await button(dialog(), 'Dead end').click()
  await isClean('dialog[open]')
  await button(dialog(), 'Save').click()
  await card(page, /Matches the pricing page.*Dead end/).waitFor()
  await until(() => notesOf(readVault(vault), sliding).join().includes('Matches the pricing page'))

  await pick(/^Shared limit in Redis/, ['Shift'])
  await button(details(), 'Compare').click()
  await dialog().getByRole('cell', { name: 'src/bucket.lua' }).waitFor()
  expect(await dialog().getByRole('columnheader').allInnerTexts()).toEqual(expect.arrayContaining(['Sliding window instead', 'Shared limit in Redis']))
  await isClean('dialog[open]')
  await button(dialog(), 'Save as a note').click()
  await toast('Saved in the vault as')
  const [, path] = /as (.*)/.exec(await page.locator('.grove-toasts').innerText())
  expect(readVault(vault)[path]).toContain('Shared limit in Redis')
})

test('a bring-back can be stopped, drafted and edited, and is sent once even when the answer is lost', async () => {
  await pick(/^Shared limit in Redis/)
  await button(details(), 'Bring back').click()
  await dialog().getByText(/whole context to .*deepseek/).waitFor()
  const held = hold()
  dsh.model.on(/latency figures/, { text: 'Half a', hold: held })
  await dialog().getByLabel('Focus').fill('latency figures')
  await button(dialog(), 'Write a draft').click()
  await held.reached
  await isClean('dialog[open]')
  await button(dialog(), 'Stop').click()
  await until(() => dsh.model.requests.at(-1).closed)

  dsh.model.on(/the round trip only/, 'Redis adds under 1 ms.')
  await dialog().getByLabel('Focus').fill('the round trip only')
  await button(dialog(), 'Write a draft').click()
  const text = dialog().getByLabel('Hand-over')
  await until(async () => (await text.inputValue()).includes('under 1 ms'))
  await text.fill('Redis adds under 1 ms. Checked by me.')
  await page.route(/route=bring-back\/send/, route => route.fetch().then(() => route.abort()), { times: 1 })
  await button(dialog(), 'Send').click()
  await dialog().getByRole('alert').getByText('DSH cannot be reached').waitFor()
  await page.keyboard.press('Escape')
  await button(details(), 'Bring back').click()
  expect(await text.inputValue()).toBe('Redis adds under 1 ms. Checked by me.')
  await button(dialog(), 'Send').click()
  await toast('Brought back to “Rate limiting the public API”')
  await dsh.turnEnd(main, 6)
  const delivered = (await dsh.history(main)).filter(({ type, data }) => type === 'user/message' && JSON.stringify(data).includes('Checked by me'))
  expect(delivered).toHaveLength(1)
  await until(() => page.locator('.grove-edge[data-tone=link]').getAttribute('d'))
})

test('several prompts fan out, and a branch can be continued, summed up, cloned, archived and deleted', async () => {
  await pick(/^What are our options/)
  await button(details(), 'Ask').click()
  await dialog().getByRole('textbox').fill('Try a leaky bucket')
  await button(dialog(), 'Add another prompt').click()
  await dialog().getByLabel('Prompt 2', { exact: true }).fill('Try a queue')
  await isClean('dialog[open]')
  await button(dialog(), 'Send to 2 new branches').click()
  await until(() => ['Try a leaky bucket', 'Try a queue'].every(sent => dsh.model.requests.some(({ prompt }) => prompt === sent)))

  await button(page, 'Forest').click()
  await card(page, /^Conversations without branches/).waitFor()
  const made = await until(async () => (await lineage(main)).descendants.find(({ opening, state }) => opening === 'Try a queue' && state === 'completed'))
  const node = page.locator(`[data-node="${made.id}"]`)
  await button(page, 'Fit to screen (f)').click()
  await node.click()
  await button(details(), 'More').click()
  await isClean()
  await button(details(), 'Ask').click()
  await dialog().getByRole('textbox').fill('And with priorities?')
  await dialog().locator('[type=submit]:enabled').waitFor()
  await page.keyboard.press('Control+Enter')
  await dsh.turnEnd(made.id, 4)
  dsh.model.fallback = 'The token bucket is worth keeping.'
  const outcomes = { 'Where does this tree stand?': 'is worth keeping.', 'Regenerate files': 'No file was missing', 'Clone': 'Created “' }
  for (const [name, outcome] of Object.entries(outcomes)) {
    await button(details(), name).click()
    await dialog().locator('[type=submit]:enabled').waitFor()
    await isClean('dialog[open]')
    await dialog().locator('[type=submit]').click()
    await page.locator('dialog[open] .grove-prose, .grove-toasts').getByText(outcome).waitFor()
    await page.keyboard.press('Escape')
  }
  async function confirm(name: string) {
    await button(details(), name).click()
    await dialog().getByText(made.title).first().waitFor()
    await isClean('dialog[open]')
    await button(dialog(), name).click()
    await dialog().waitFor({ state: 'detached' })
  }
  await confirm('Archive')
  await node.waitFor({ state: 'detached' })
  await button(page, 'Show archived').click()
  await node.getByText('archived').waitFor()
  await confirm('Unarchive')
  await node.getByText('archived').waitFor({ state: 'detached' })
  await confirm('Delete')
  await node.waitFor({ state: 'detached' })
})

test('every export opens in its real parser', async () => {
  await openTab(main, 'Tree')
  const menu = page.getByRole('dialog', { name: 'Export' })
  async function download(name: string, scope = 'Tree') {
    await button(page, 'Export').click()
    await button(menu, scope).click()
    const [file] = await Promise.all([page.waitForEvent('download'), button(menu, name).click()])
    return readFileSync(await file.path())
  }
  const pictures = await openPictures()
  try {
    const mindmap = await pictures.mermaid(mermaidBlocks(`${await download('Mermaid mind map')}`)[0])
    expect([mindmap.error, mindmap.labels.join()]).toEqual([undefined, expect.stringContaining('Shared limit in Redis')])
    expect(JSON.stringify((await pictures.outline(`${await download('Markmap outline')}`)).root)).toContain('How much latency')
    expect(JSON.stringify((await pictures.outline(`${await download('Titles and notes', 'Workspace')}`)).root)).toMatch(/Matches the pricing page/)
    expect(JSON.stringify((await pictures.canvas(`${await download('Obsidian canvas')}`)).cards)).toContain('When Redis is down')
  } finally {
    await pictures.close()
  }
  expect(JSON.parse(`${await download('JSON', 'Conversation')}`).turns).toHaveLength(6)

  const svgText = async (scope: string) => page.evaluate(svg => {
    const { documentElement } = new DOMParser().parseFromString(svg, 'image/svg+xml')
    return documentElement.querySelector('parsererror') ? '' : documentElement.textContent
  }, `${await download('SVG picture', scope)}`)
  expect(await svgText('Tree')).toContain(AWKWARD)
  expect(await svgText('Workspace')).toContain('Undo the last commit')
  expect((await svgText('Conversation')).match(/Write the changelog|Sliding window instead/g)).toEqual(['Write the changelog'])
  const colours = await page.evaluate(async base64 => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), byte => byte.charCodeAt(0))]))
    const context = new OffscreenCanvas(800, 400).getContext('2d')
    context.drawImage(image, 0, 0)
    return new Set(new Uint32Array(context.getImageData(0, 0, 800, 400).data.buffer)).size
  }, (await download('PNG picture')).toString('base64'))
  expect(colours).toBeGreaterThan(50)

  await button(page, 'Export').click()
  const link = new URL(await menu.getByRole('link', { name: 'Open in Obsidian' }).getAttribute('href'))
  expect([link.protocol, link.searchParams.get('vault')]).toEqual(['obsidian:', 'Notes'])
  expect(readVault(vault)[link.searchParams.get('file')]).toContain('"nodes"')
  await isClean()
  await button(menu, 'Copy: Mermaid mind map').click()
  await toast('Copied')
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('mindmap')
  await button(page, 'Export').click()
  await button(menu, 'Save to the vault: JSON').click()
  await until(() => Object.keys(readVault(vault)).some(path => path.endsWith('.json')))
})

test('the outline opens down to a tool result and its raw event, and its rows jump to the chat', async () => {
  await openTab(redis, 'Outline')
  const turns = page.locator('[data-turn] > .grove-disclosure > .grove-line > [aria-expanded]')
  await turns.first().waitFor()
  expect(await turns.evaluateAll(rows => rows.map(row => row.ariaExpanded))).toEqual(['false', 'false', 'false', 'false', 'true'])
  await button(page, 'Standard').click()
  await turns.first().press('ArrowRight')
  await page.getByRole('button', { name: /read .*incident\.log/ }).click()
  await page.getByText('top_account=95%').waitFor()
  await button(page, 'Raw event').click()
  await page.getByText('"type": "tool/call"').waitFor()
  await button(page, 'Expand all').click()
  await isClean()
  await button(page, 'Go to turn 2 in the chat').click()
  await inView('What are our options for limiting each caller?')
})

test('a double-click opens a subagent, and a link lands far back in history', async () => {
  await openTab(main, 'Forest')
  await button(page, 'Fit to screen (f)').click()
  await card(page, /^Review the limiter/).dblclick()
  await page.locator('[data-conversation-scroll]').getByText('Review src/limit.js for bugs', { exact: false }).first().waitFor()
  await page.evaluate(hash => location.hash = hash, `grove=${encodeURIComponent(long)}&turn=3`)
  await inView('Step number 3')
  expect(new URL(page.url()).hash).toBe('')
})

test('the button under a turn forks there, and the tree or /fork leaves an earlier prompt in the composer', async () => {
  await page.evaluate(hash => location.hash = hash, `grove=${sliding}`)
  await heading('Sliding window instead')
  await button(page, 'Fork here with Grove').nth(2).click()
  await dialog().getByText('keeps turns 1 to 3').waitFor()
  await dialog().getByText('does not rewind files').waitFor()
  await dialog().getByLabel('Title').fill('From the button')
  await isClean('dialog[open]')
  await button(dialog(), 'Fork').click()
  await heading('From the button')
  await until(async () => await button(page, 'Fork here with Grove').count() === 3)

  const asked = dsh.model.requests.length
  const composed = (prompt: string) => until(async () => await page.locator('textarea').inputValue() === prompt)
  await page.getByRole('tab', { name: 'Grove' }).click()
  await button(page, 'Tree').click()
  await pick(/^What are our options/)
  await button(details(), 'Edit prompt').click()
  await button(dialog(), 'Fork').click()
  await composed('What are our options for limiting each caller?')
  await page.locator('textarea').fill('/fork')
  await page.keyboard.press('Enter')
  await page.getByRole('option', { name: 'The API was down' }).click()
  await composed('The API was down for half an hour last night. What happened?')
  expect(await button(page, 'Fork here with Grove').count()).toBe(0)
  expect(dsh.model.requests).toHaveLength(asked)
})

test('the settings page refuses a bad value by name, and saves only what was changed', async () => {
  const saved = () => JSON.parse(readFileSync(join(dsh.home, 'grove/settings.json'), 'utf8'))
  await button(page, 'Settings').click()
  await page.getByRole('dialog').getByText('Grove', { exact: true }).click()
  await page.getByLabel('Folder in the vault').fill('a|b')
  await page.getByLabel('Keep a research tree').uncheck()
  await button(page, 'Save').click()
  await page.getByRole('alert').getByText('"folder"').waitFor()
  await isClean('.grove-settings')
  expect(saved()).toEqual({ vault })
  await page.getByLabel('Folder in the vault').fill('DSH')
  await page.getByLabel('Workspaces to keep out').fill('long\n')
  await button(page, 'Save').click()
  await page.getByText('Saved', { exact: true }).waitFor()
  expect(saved()).toEqual({
    vault, folder: 'DSH', exclude: { workspaces: ['long'], conversations: [] }, research: { enabled: false, brief: false, modelExtraction: false },
  })
  await page.close()
})

test('in Chinese, dark and narrow, a problem shows as a banner with its remedy', async () => {
  page = await openDsh(browser, dsh, main, errors, { locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 640, height: 900 } })
  await page.getByRole('tab', { name: 'Grove' }).click()
  await card(page, /Write the changelog/).click()
  await button(page, '移出仓库').waitFor()
  expect(await page.getByRole('group', { name: '视图' }).getByRole('button').allInnerTexts()).toEqual(['森林', '对话树', '大纲'])
  await isClean()
  await button(page, '移出仓库').click()
  await button(page, '移出仓库').waitFor({ state: 'detached' })
  expect(notesOf(readVault(vault), long)).toEqual([])
})

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { launchChromium } from '../harness/browser.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveStatus } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { call } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { until } from '../harness/until.ts'
import { violations } from '../view/axe.ts'
import { button, card, openDsh, picture } from './world.ts'

// A long history, and answers that fail or get lost. What a healthy host never says is put into the page's request.

let dsh: Dsh, browser: Browser, page: Page, main: string
const errors: string[] = []
const ANSWER = [
  '## Findings', 'The **walrus** cache is `fast`, see [the notes](http://127.0.0.1:9/notes).', '- one\n- two', '| Kind | ms |\n|---|---|\n| Redis | 1 |',
  '```js\nget(key)\n```', '![chart](http://127.0.0.1:9/chart.png) <img src="http://127.0.0.1:9/x.png"> Vec<T> a[i][j] snake_case_name',
].join('\n\n')

const dialog = () => page.locator('dialog[open]')
const details = () => page.getByRole('region', { name: 'Details' })
const route = (name: string) => new RegExp(`route=${name}$`)
const loseAnswer = (name: string) => page.route(route(name), request => request.fetch().then(() => request.abort()), { times: 1 })
const timesAsked = (text: string) => dsh.model.requests.filter(({ kind, prompt }) => kind === 'chat' && prompt === text).length

async function pick(name: RegExp, modifiers: 'Shift'[] = []) {
  await button(page, 'Fit to screen (f)').click()
  await card(page, name).first().click({ modifiers })
}

async function send(name = 'Send') {
  await button(dialog(), name).click()
  await dialog().waitFor({ state: 'detached' })
}

beforeAll(async () => {
  dsh = await createDsh()
  await dsh.install(packedPlugin().tarball)
  ;[browser] = await Promise.all([launchChromium(), dsh.start()])
  main = await dsh.session(dsh.workspace('app'))
  await dsh.say(main, 'Which **cache**?', ANSWER)
  for (const name of ['Left', 'Middle', 'Right']) {
    const fork = await dsh.fork(main, 1)
    await dsh.rename(fork, name)
    await dsh.say(fork, `Try ${name}`)
  }
  page = await openDsh(browser, dsh, main, errors)
})

afterEach(() => expect(errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), dsh?.dispose()]))

test('a missing service is named, and history is counted as it comes in', async () => {
  await page.route(route('features'), async request => {
    const json = await (await request.fetch()).json()
    await request.fulfill({ json: { ...json, features: { ...json.features, model: false } } })
  })
  await page.getByRole('tab', { name: 'Grove' }).click()
  await page.getByText('This DSH lacks what Grove needs for drafts and summaries.').waitFor()
  const vault = join(dsh.folder, 'vault')
  mkdirSync(join(vault, '.obsidian'), { recursive: true })
  await page.locator('.grove-offer .grove-input').fill(vault)
  await page.keyboard.press('Enter')
  await page.getByText('is up to date').waitFor()
  // The bar may be gone between two looks from outside the page.
  await page.locator('.grove-tab').evaluate(tab => new MutationObserver(() => {
    if (/Bringing history in: \d+ of \d+/.test(tab.textContent)) tab.dataset.counted = ''
  }).observe(tab, { childList: true, subtree: true }))
  const { sessions } = await groveStatus(dsh)
  const logs = logBuilder(dsh.home, { cwd: dsh.workspace('old') })
  for (let n = 0; n < 300; n++) logs.create({ title: `Old ${n}` }).turn(`Question ${n}`)
  await page.locator('.grove-tab[data-counted]').waitFor()
  await picture(page, 'history')
  await until(async () => (await groveStatus(dsh)).sessions === sessions + 300)
  await page.getByRole('progressbar').waitFor({ state: 'detached' })
  await button(page, 'Dismiss').click()
})

test('an answer is drawn from its Markdown and loads nothing, a prompt stays text, and snippets are plain', async () => {
  await button(page, 'Outline').click()
  await page.getByRole('button', { name: /^Assistant/ }).click()
  await page.getByRole('button', { name: /^You/ }).click()
  const prose = page.locator('.grove-prose')
  await prose.getByRole('cell', { name: 'Redis' }).waitFor()
  expect(await prose.locator('strong').allInnerTexts()).toEqual(['Findings', 'walrus'])
  expect(await prose.locator('[src], [href], [id]').count()).toBe(0)
  expect(await prose.innerText()).toContain('<img src="http://127.0.0.1:9/x.png"> Vec<T> a[i][j] snake_case_name')
  await page.locator('.grove-text').getByText('Which **cache**?').waitFor()
  await page.getByRole('searchbox').fill('walrus')
  expect(await page.locator('.grove-snippet').first().innerText()).toMatch(/^Findings The walrus cache is fast, see the notes/)
  expect(await violations(page, '.grove-tab')).toEqual([])
  await button(page, 'Export').click()
  await picture(page, 'markdown')
  await page.keyboard.press('Escape')
  await page.getByRole('searchbox').fill('')
})

test('the keys pick two branches that are not neighbours, and their bring-back survives a lost answer in either order', async () => {
  await button(page, 'Tree').click()
  await pick(/^Left/)
  for (const key of ['Shift+ArrowRight', 'Shift+ArrowRight', 'Shift+Enter', 'Shift+ArrowLeft']) await page.keyboard.press(key)
  expect(await details().getByRole('listitem').allInnerTexts()).toEqual(['Left', 'Right'])
  await picture(page, 'picked')
  await button(details(), 'Bring back').click()
  await dialog().getByLabel('Hand-over').fill('Both sides agree.')
  await loseAnswer('bring-back/send')
  await button(dialog(), 'Send').click()
  await dialog().getByRole('alert').waitFor()
  await page.keyboard.press('Escape')
  await pick(/^Right/)
  await pick(/^Left/, ['Shift'])
  await button(details(), 'Bring back').click()
  expect(await dialog().getByLabel('Hand-over').inputValue()).toBe('Both sides agree.')
  await send()
  await dsh.turnEnd(main, 2)
  expect((await dsh.history(main)).filter(({ type, data }) => type === 'user/message' && JSON.stringify(data).includes('sides agree'))).toHaveLength(1)
})

test('a prompt whose answer was lost is not sent again as a fork', async () => {
  await pick(/^Try Middle/)
  await button(details(), 'Ask').click()
  await button(dialog(), 'Continue this branch').click()
  await dialog().getByRole('textbox').fill('Only once')
  await loseAnswer('ask')
  await button(dialog(), 'Send').click()
  await card(page, /Answer to: Only once/).waitFor({ state: 'attached' })
  await page.keyboard.press('Escape')
  await button(details(), 'Ask').click()
  await send()
  await page.locator('.grove-toasts').getByText('Sent to “Middle”.').waitFor()
  expect(timesAsked('Only once')).toBe(1)
})

test('a fan-out keeps the prompts that failed; an unknown outcome keeps its request id until the text changes or the user insists', async () => {
  const error = { code: 'outcome-unknown', message: 'Grove cannot tell whether this request took effect: it was interrupted. Look in DSH before you try it anew.' }
  const branches = [{ sessionId: 'made', title: 'Made' }, { error: { code: 'not-started', message: 'DSH stopped before that step.' } }]
  await page.route(route('fan-out'), request => request.fulfill({ json: { branches, notice: '' } }))
  await pick(/^Try Left/)
  await button(details(), 'Ask').click()
  await dialog().getByRole('textbox').fill('First')
  await button(dialog(), 'Add another prompt').click()
  await dialog().getByLabel('Prompt 2', { exact: true }).fill('Second')
  await button(dialog(), 'Send to 2 new branches').click()
  await dialog().getByText('Branches started: 1.').waitFor()
  expect(await dialog().getByRole('textbox').inputValue()).toBe('Second')

  const ids: string[] = []
  await page.route(route('fork'), request => (ids.push(request.request().postDataJSON().requestId) > 3 ? request.continue() : request.fulfill({ status: 409, json: { error } })))
  for (const text of ['Second', 'Second', 'Second, changed']) {
    await dialog().getByRole('textbox').fill(text)
    await Promise.all([page.waitForResponse(route('fork')), button(dialog(), 'Send').click()])
    await button(dialog(), 'Try anew').waitFor()
  }
  await picture(page, 'unknown')
  await send('Try anew')
  expect(ids.map(id => ids.indexOf(id))).toEqual([0, 0, 2, 3])
  await until(() => timesAsked('Second, changed') === 1)
})

test('a send that fails after its dialog was closed says so, and what was typed meanwhile is kept', async () => {
  let fail: () => void
  const failed = new Promise<void>(resolve => (fail = resolve))
  await page.route(route('fork'), request => failed.then(() => request.abort()), { times: 1 })
  await pick(/^Try Right/)
  await button(details(), 'Ask').click()
  await dialog().getByRole('textbox').fill('Slow')
  await button(dialog(), 'Send').click()
  await dialog().getByRole('textbox').fill('Slow, and more')
  await page.keyboard.press('Escape')
  fail()
  await page.locator('.grove-toasts').getByText('DSH cannot be reached').waitFor()
  await button(details(), 'Ask').click()
  expect(await dialog().getByRole('textbox').inputValue()).toBe('Slow, and more')
  await page.keyboard.press('Escape')
})

test('a turn that waits for the user is marked, and Enter opens it', async () => {
  const asked = dsh.say(main, 'Ship it.', call('ask_user_question', { questions: [{ id: 'q', question: 'Which region?', options: [{ label: 'EU' }] }] }), 'Shipped.')
  await pick(/^Ship it.*waiting/i)
  await picture(page, 'waiting')
  await page.keyboard.press('Enter')
  await page.getByRole('tab', { name: 'Chat', selected: true }).waitFor()
  await dsh.answer(main, 'EU')
  await asked
})

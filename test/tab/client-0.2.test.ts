import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import type { Browser, Page } from 'playwright-core'
import { launchChromium } from '../harness/browser.ts'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { logBuilder } from '../harness/logs.ts'
import { packedPlugin } from '../harness/pack.ts'
import { root } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { button, picture } from './world.ts'

// The built client in a stand-in for 0.2's page. Its requests go to the real plugin.

let dsh: Dsh, browser: Browser, page: Page, parent: string, fork: string, subagent: string
const errors: string[] = []
const COLOURS = {
  'bg-base': '#fff', 'bg-layer-1': '#fff', 'interactive-bg-hover': '#0000000d', 'border-l2': '#0000001a',
  'label-primary': '#111', 'label-secondary': '#666', 'label-tertiary': '#888', 'state-business-primary': '#47e',
}
const THEME = `<style>body { font: 14px sans-serif; ${Object.entries(COLOURS).map(([name, colour]) => `--dsw-alias-${name}: ${colour};`).join(' ')} }</style>`

beforeAll(async () => {
  dsh = await createDsh()
  const log = logBuilder(dsh.home, { cwd: dsh.workspace('app') }).create({ title: 'Parent' }).turn('One').turn('Two').turn('Three')
  ;[parent, fork] = [log.id, log.fork(2).title('The other way').turn('Instead').id]
  const open = log.begin('Four')
  subagent = open.subagent({ label: 'Helper', prompt: 'Look it up' }).id
  open.finish('Done')
  await dsh.install(packedPlugin().tarball)
  await dsh.start()
  // The newest 0.2 builds provide React 19. The tests on real DSH cover 18.
  const alias = { 'react': 'react-19', 'react-dom': 'react-dom-19' }
  const { outputFiles } = await build({ entryPoints: [join(root, 'test/tab/client-0.2.tsx')], bundle: true, write: false, jsx: 'automatic', alias, absWorkingDir: root })
  const given = { sessionIds: [parent, fork, subagent], commands: ['fork', 'grove-fork', 'tree'], brokenSlot: 'settings.section' }
  const scripts = { 'stand-in.js': `window.given = ${JSON.stringify(given)};${outputFiles[0].text}`, 'client.js': readFileSync(join(packedPlugin().dist, 'client.js')) }
  browser = await launchChromium()
  page = await browser.newPage({ viewport: { width: 1200, height: 1000 } })
  page.on('pageerror', error => errors.push(error.message))
  await page.route(`${dsh.origin}/`, route => route.fulfill({
    contentType: 'text/html; charset=utf-8', body: `${THEME}<main></main>${Object.keys(scripts).map(name => `<script src="${name}"></script>`).join('')}`,
  }))
  for (const [name, body] of Object.entries(scripts)) await page.route(`${dsh.origin}/${name}`, route => route.fulfill({ body }))
  await page.goto(dsh.origin)
})

afterEach(() => expect(errors).toEqual([]))

afterAll(async () => {
  await browser?.close()
  await dsh?.dispose()
})

test('the outline opens in the right sidebar, and a row loads older history to reach its turn', async () => {
  await button(page.locator('aside'), 'Go to turn 2 in the chat').click()
  await until(async () => await page.locator('#view').evaluate(view => view.scrollTop) === 400)
  expect(await page.evaluate('[state.tab, state.oldest]')).toEqual(['Chat', 1])
})

test('a session’s row lists its forks and opens them, and the sidebar is not opened a second time', async () => {
  await page.getByRole('tooltip').getByText('The other way').waitFor()
  await page.getByRole('menuitem', { name: 'The other way' }).click()
  await page.locator('aside').getByText('Instead').first().waitFor()
  expect(await page.evaluate('[state.current, state.menuOpen]')).toEqual([fork, false])
  await page.evaluate('update({ menuOpen: true })')
  await page.getByRole('menuitem', { name: 'Show in Grove' }).click()
  await page.getByRole('treeitem', { name: /^Parent.*Current/ }).waitFor({ state: 'attached' })
  await page.waitForTimeout(400)
  expect(await page.evaluate('calls')).toEqual([['openTab', 'dsh-grove-outline']])
})

test('another plugin’s /fork is left alone, /tree is a shortcut, and the fork button knows its turn', async () => {
  expect(await page.evaluate('Object.entries(decorations).map(([name, ui]) => [name, ui.kind])')).toEqual([['grove-fork', 'popupSelect'], ['tree', 'action']])
  await button(page, 'Fork here with Grove').click()
  await page.getByText('The new branch keeps turns 1 to 2.').waitFor()
})

test('a fork can leave the next prompt in the composer, and a subagent opens by its address', async () => {
  await page.getByLabel('Put the prompt of turn 3 in the composer').check()
  await button(page.locator('dialog[open]'), 'Fork').click()
  const [, sessionId, text] = await until(() => page.evaluate<string[]>('calls.find(([name]) => name === "setDraft")'))
  expect([text, [parent, fork].includes(sessionId)]).toEqual(['Three', false])
  await page.evaluate(hash => location.hash = hash, `grove=${subagent}`)
  await page.locator('aside').getByText('Look it up').first().waitFor()
  await page.evaluate('update({ menuOpen: true })')
  await picture(page, '0.2')
})

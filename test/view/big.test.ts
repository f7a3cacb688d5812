import type { Browser } from 'playwright-core'
import { launchChromium } from '../harness/browser.ts'
import { until } from '../harness/until.ts'
import { violations } from './axe.ts'
import { openBig, SHAPES } from './measure.ts'

let browser: Browser
beforeAll(async () => void (browser = await launchChromium()))
afterAll(() => browser.close())

test.each(SHAPES)('5,000 nodes, %s: only what is near the screen has a card, and the keys reach the last', async shape => {
  const { page } = await openBig(browser, shape)
  const cards = page.getByRole('treeitem')
  expect(await cards.count()).toBeLessThan(150)
  await page.getByRole('tree').press('End')
  const last = await page.getByRole('treeitem', { selected: true }).boundingBox()
  expect(await page.getByRole('treeitem', { selected: true }).innerText()).toContain({ wide: 'Question 11 of w499', deep: 'Question 224 of d199', forest: 't999-3' }[shape])
  expect(last.x > 0 && last.x + last.width < 1440 && last.y > 0 && last.y + last.height < 900).toBe(true)

  await page.keyboard.press('f')
  const boxes = () => page.locator('.grove-boxes').evaluateAll(paths => paths.map(path => path.getAttribute('d')).join('').split('z').length - 1)
  await until(async () => await boxes() >= 5000)
  expect(await cards.count()).toBe(1)
  expect(await violations(page, '.grove')).toEqual([])
  await page.close()
})

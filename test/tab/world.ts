import { join } from 'node:path'
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core'
import type { Dsh } from '../harness/dsh.ts'

export const button = (scope: Page | Locator, name: string): Locator => scope.getByRole('button', { name, exact: true })

export const card = (page: Page, name: RegExp): Locator => page.locator('.grove-frame').getByRole('treeitem', { name })

/** Saves a screenshot if `GROVE_PICTURES` names a folder. */
export async function picture(page: Page, name: string): Promise<void> {
  if (process.env.GROVE_PICTURES) await page.screenshot({ path: join(process.env.GROVE_PICTURES, `tab-${name}.png`) })
}

/** DSH's page, opened by a link to the session. What it throws, and what Grove logs, goes to `errors`. */
export async function openDsh(browser: Browser, dsh: Dsh, link: string, errors: string[], options: BrowserContextOptions = {}): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 }, locale: 'en-US', ...options })
  page.on('pageerror', error => errors.push(error.message))
  page.on('console', message => message.text().startsWith('Grove') && errors.push(message.text()))
  await page.goto(`${dsh.origin}/#grove=${link}`)
  await page.locator('.grove-turn-button').first().waitFor()
  page.setDefaultTimeout(15_000)
  return page
}

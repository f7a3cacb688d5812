import axe from 'axe-core'
import type { Page } from 'playwright-core'

/** What axe finds wrong inside `selector`, one line for each element. */
export async function violations(page: Page, selector: string): Promise<string[]> {
  if (!await page.evaluate('"axe" in window')) await page.evaluate(axe.source)
  const found = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(selector)}, { resultTypes: ['violations'] })`)
  return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 140)} ${failureSummary}`))
}

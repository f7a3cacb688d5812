import { join } from 'node:path'
import { build } from 'esbuild'
import type { Browser, Page } from 'playwright-core'
import { launchChromium } from '../harness/browser.ts'
import { root } from '../harness/paths.ts'
import type { Shape } from './big-page.tsx'

export interface ViewFigures {
  shape: Shape
  /** From mounting to the frame after the first cards, parsing the host's answer included. */
  firstPaintMs: number
  /** While panning, and zooming from the whole picture to single cards and back. */
  longestTaskMs: number
  /** The same without time lost to other processes. */
  longestTaskCpuMs: number
}

export const SHAPES: Shape[] = ['wide', 'deep', 'forest']

/** The view on about 5,000 nodes. */
export async function openBig(browser: Browser, shape: Shape): Promise<{ page: Page, firstPaintMs: number }> {
  const entryPoints = [join(root, 'test/view/big-page.tsx')]
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false, jsx: 'automatic', logLevel: 'error' })
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
  await page.addScriptTag({ content: outputFiles[0]!.text })
  return { page, firstPaintMs: await page.evaluate<number>(`show('${shape}')`) }
}

async function wander(page: Page): Promise<void> {
  for (const zoom of [0, 8, 8, 8, 8, -8, -8, -8, -8]) {
    await page.mouse.move(1100, 700)
    await page.mouse.down()
    await page.mouse.move(300, zoom > 0 ? 400 : 800, { steps: 12 })
    await page.mouse.up()
    await page.keyboard.down('Control')
    for (let step = 0; step < Math.abs(zoom); step++) await page.mouse.wheel(0, Math.sign(zoom) * 20)
    await page.keyboard.up('Control')
    if (zoom === 0) await page.getByRole('button', { name: 'Zoom out' }).click()
  }
  await page.getByRole('button', { name: 'Fit to screen' }).click()
  await page.mouse.move(720, 470)
  await page.keyboard.down('Control')
  for (let step = 0; step < 40; step++) await page.mouse.wheel(0, -25)
}

interface TraceEvent { name: string, pid: number, tid: number, dur?: number, tdur?: number }

async function measure(browser: Browser, shape: Shape): Promise<ViewFigures> {
  const { page, firstPaintMs } = await openBig(browser, shape)
  await browser.startTracing(page, { categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] })
  await wander(page)
  const { traceEvents } = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] }
  await page.close()
  const mainThread = traceEvents.find(({ name }) => name === 'EventDispatch')!
  const tasks = traceEvents.filter(({ name, pid, tid }) => name === 'RunTask' && pid === mainThread.pid && tid === mainThread.tid)
  const longest = (key: 'dur' | 'tdur'): number => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000
  return { shape, firstPaintMs, longestTaskMs: longest('dur'), longestTaskCpuMs: longest('tdur') }
}

/** One run of each shape. The targets are 300 ms and 50 ms. */
export async function measureView(): Promise<ViewFigures[]> {
  const browser = await launchChromium()
  const figures: ViewFigures[] = []
  try {
    for (const shape of SHAPES) figures.push(await measure(browser, shape))
  } finally {
    await browser.close()
  }
  return figures
}

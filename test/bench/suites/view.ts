import assert from 'node:assert/strict'
import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { launchChromium } from '../../harness/browser.ts'
import type { Dsh } from '../../harness/dsh.ts'
import { logBuilder } from '../../harness/logs.ts'
import { writeFiles } from '../../harness/paths.ts'
import { until } from '../../harness/until.ts'
import { openStandIn } from '../../obsidian/stand-in.ts'
import { openDsh } from '../../tab/world.ts'
import { measureView } from '../../view/measure.ts'
import { project } from '../history.ts'
import { lookNow, SETTLE_MS, stageLogs, withDsh } from '../host.ts'
import { number, type Row, under } from '../rows.ts'
import { type Reading, sample, type Series } from '../samples.ts'
import type { Bench, Suite } from '../suite.ts'
import { times, workday } from '../workday.ts'

const TURNS = 24
const FORKS_EACH = 4

interface BigTree { home: string, sessionId: string, nodes: number }
type Figures = Record<'paint' | 'task', Reading>

/** A node is a turn, or the head of a branch. */
function writeTree(folder: string, branches: number): BigTree {
  const home = join(folder, 'source')
  const made = [{ log: logBuilder(home, { cwd: project(folder) }).create({ title: 'A big tree' }), inherited: 0 }]
  for (const [index, { log, inherited }] of made.entries()) {
    const addTurn = workday(log, index + 1, 'chat')
    times(TURNS, () => addTurn())
    const cuts = times(Math.min(FORKS_EACH, branches - made.length), n => inherited + 2 + n * 5)
    made.push(...cuts.map(turn => ({ log: log.fork(turn), inherited: turn })))
  }
  return { home, sessionId: made[0]!.log.id, nodes: branches * (TURNS + 1) }
}

/** From `open`, a script for the page, to the frame after the first cards. The request to the host is part of it. */
const firstPaint = (page: Page, open: string): Promise<number> => page.evaluate(`(async () => {
  const frame = () => new Promise(requestAnimationFrame)
  const start = performance.now()
  ${open}
  while (document.querySelectorAll('.grove-frame [role=treeitem]').length < 2) {
    if (performance.now() - start > 30000) throw new Error('No cards were drawn')
    await frame()
  }
  await frame()
  return performance.now() - start
})()`)

/** Fills the screen with the cards before the last. Much of a tree's surface is empty, and costs nothing to draw. */
async function goToCards(page: Page): Promise<void> {
  const frame = page.locator('.grove-frame')
  await frame.press('End')
  const card = (await frame.getByRole('treeitem', { selected: true }).boundingBox())!
  await frame.press('Escape')
  await frame.hover()
  const box = (await frame.boundingBox())!
  await page.mouse.wheel(card.x - box.x - box.width * 0.8, card.y - box.y - box.height * 0.9)
}

/** Zooms out until the whole tree shows and back in, and drags to and fro at each scale. */
async function wander(page: Page): Promise<void> {
  const frame = page.locator('.grove-frame')
  const box = (await frame.boundingBox())!
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2]
  const transforms = new Set<string | null>()
  for (const direction of [1, 1, 1, 1, 1, -1, -1, -1, -1, -1]) {
    await page.mouse.move(x, y)
    await page.mouse.down()
    for (const side of [-1, 1, 0]) await page.mouse.move(x + side * box.width * 0.4, y + side * box.height * 0.4, { steps: 8 })
    await page.mouse.up()
    await page.keyboard.down('Control')
    for (let step = 0; step < 6; step++) await page.mouse.wheel(0, direction * 20)
    await page.keyboard.up('Control')
    transforms.add(await page.locator('.grove-world').getAttribute('style'))
  }
  assert.ok(transforms.size > 5, 'The view did not move')
  assert.ok(await frame.getByRole('treeitem').count() > 5, 'The way ended away from the cards')
}

interface TraceEvent { name: string, pid: number, tid: number, dur?: number }

async function longestTask(browser: Browser, page: Page): Promise<number> {
  await browser.startTracing(page, { categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] })
  await wander(page)
  const { traceEvents } = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] }
  const { pid, tid } = traceEvents.find(({ name }) => name === 'EventDispatch')!
  return traceEvents.reduce((most, task) => task.name === 'RunTask' && task.pid === pid && task.tid === tid ? Math.max(most, task.dur ?? 0) : most, 0) / 1000
}

async function measure(browser: Browser, page: Page, { nodes }: BigTree, open: string): Promise<Figures> {
  await page.waitForTimeout(SETTLE_MS)
  const paint = await firstPaint(page, open)
  await goToCards(page)
  await page.waitForTimeout(SETTLE_MS)
  const task = await longestTask(browser, page)

  // Zoomed far out, every node is a box.
  for (const key of 'f------') await page.locator('.grove-frame').press(key)
  const boxes = () => page.locator('.grove-boxes').evaluateAll(paths => paths.map(path => path.getAttribute('d')).join('').split('z').length - 1)
  await until(async () => await boxes() === nodes, { what: `${nodes} nodes on screen` })
  return { paint: { value: paint }, task: { value: task } }
}

async function inTab(browser: Browser, dsh: Dsh, tree: BigTree): Promise<Figures> {
  const errors: string[] = []
  const page = await openDsh(browser, dsh, tree.sessionId, errors)
  const figures = await measure(browser, page, tree, `Array.from(document.querySelectorAll('[role=tab]')).find(tab => tab.textContent === 'Grove').click()`)
  await page.close()
  assert.deepEqual(errors, [])
  return figures
}

/** The vault is empty, since the stand-in reads all of it ten times a second, and the view reads none of it. */
async function inStandIn(browser: Browser, dsh: Dsh, tree: BigTree, { folder, plugin }: Bench): Promise<Figures> {
  const vault = join(folder, 'vault')
  writeFiles(vault, {})
  const obsidian = await openStandIn(browser, { vault, home: dsh.home, plugin: join(plugin.dist, 'obsidian') })
  const state = { type: 'dsh-grove-tree', active: true, state: { sessionId: tree.sessionId, view: 'tree' } }
  const figures = await measure(browser, obsidian.page, tree, `await standIn.app.workspace.getLeaf('tab').setViewState(${JSON.stringify(state)})`)
  await obsidian.close()
  assert.deepEqual(obsidian.errors, [])
  return figures
}

const rowsOf = (where: string, { paint, task }: Record<keyof Figures, Series>): Row[] => [
  { work: `${where}: first paint`, grove: paint, target: under(300) },
  { work: `${where}: longest task in pan and zoom`, grove: task, target: under(50) },
]

const inHosts = (bench: Bench, tree: BigTree): Promise<Row[]> => withDsh(bench, 'grove', async dsh => {
  stageLogs(dsh, tree.home)()
  await dsh.start()
  await lookNow(dsh)
  const browser = await launchChromium()
  try {
    const tab = await sample(bench.runs, () => inTab(browser, dsh, tree), ['v0'])
    const standIn = await sample(bench.runs, () => inStandIn(browser, dsh, tree, bench), ['v0'])
    return [...rowsOf('DSH\'s tab', tab), ...rowsOf('The Obsidian stand-in', standIn)]
  } finally {
    await browser.close()
  }
})

const ALONE = { wide: '500 forks of one turn', deep: 'forks 200 deep', forest: 'a forest of 1,000 trees' }

export const view: Suite = async bench => {
  const tree = writeTree(bench.folder, bench.size(200, 5))
  const hosts = await inHosts(bench, tree)
  const alone = (await measureView()).flatMap(({ shape, firstPaintMs, longestTaskMs }) =>
    rowsOf(`With no host, ${ALONE[shape]}`, { paint: { v0: [{ value: firstPaintMs }] }, task: { v0: [{ value: longestTaskMs }] } }))
  return { title: `The tree view with ${number(tree.nodes)} nodes, in Chromium without a GPU`, rows: [...hosts, ...alone] }
}

// What Grove assumes about the real Obsidian app, and the stand-in cannot show. No DSH is needed: a small server answers in its place.
/* global before, after */
import { once } from 'node:events'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { $, browser, expect } from '@wdio/globals'
import { Key } from 'webdriverio'
import { obsidianPage } from 'wdio-obsidian-service'

const TREE = 'Speed up the price service'
const CANVAS = `${TREE}.canvas`

const read = name => readFileSync(join(obsidianPage.getVaultPath(), name), 'utf8')

/** The way Grove writes. */
function replace(name, text) {
  const [temporary, target] = ['.grove-write', name].map(file => join(obsidianPage.getVaultPath(), file))
  writeFileSync(temporary, text)
  renameSync(temporary, target)
}

function changeCanvas(change) {
  const data = JSON.parse(read(CANVAS))
  change(data)
  replace(CANVAS, JSON.stringify(data))
}

/** Runs `work(canvas, ...args)` in the app. */
const onCanvas = (work, ...args) => browser.execute(`return (${work})(window.app.workspace.activeLeaf.view.canvas, ...arguments)`, ...args)
const cardText = id => onCanvas((canvas, wanted) => canvas.nodes.get(wanted)?.text, id)
const turnCard = () => JSON.parse(read(CANVAS)).nodes.find(({ grove }) => grove.turn === 1)
const newCard = (id, x, y) => ({ id, type: 'text', text: id, x, y, width: 200, height: 80 })

async function focusCard(id) {
  await onCanvas((canvas, wanted) => {
    canvas.selectOnly(canvas.nodes.get(wanted))
    canvas.zoomToSelection()
  }, id)
  await browser.pause(1000)
  return $('.canvas-node.is-focused')
}

describe('Grove in the Obsidian app', () => {
  const requests = []
  const held = () => requests.findLast(({ route }) => route === 'vault/hold')?.input.paths ?? []
  const server = createServer(async (request, response) => {
    const route = request.url.replace('/grove/v1/', '')
    requests.push({ route, headers: request.headers, input: await json(request) })
    response.end(JSON.stringify(route === 'status' ? { state: 'current', sessions: 0, problems: [] } : { ms: 10_000 }))
  })

  before(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    await browser.executeObsidian(({ app }, port) => {
      app.secretStorage.setSecret('dsh-grove-token', 'test')
      app.secretStorage.setSecret('dsh-grove-address', `127.0.0.1:${port}`)
      app.vault.setConfig('nativeMenus', false)
    }, server.address().port)
    await expect($('.grove-status')).toHaveText('DSH synced')
  })
  beforeEach(async () => {
    await browser.executeObsidian(({ app }) => ['canvas', 'markdown'].forEach(type => app.workspace.detachLeavesOfType(type)))
    await obsidianPage.resetVault()
    await obsidianPage.openFile(CANVAS)
  })
  after(() => void server.close())

  it('sends no header that the host would refuse', () => {
    const [{ headers }] = requests
    expect(headers.host).toBe(`127.0.0.1:${server.address().port}`)
    expect([headers.origin, headers['sec-fetch-site']]).toEqual([undefined, undefined])
  })

  it('offers its actions on a card', async () => {
    await (await focusCard(turnCard().id)).click({ button: 'right' })
    await expect($('.menu')).toHaveText(expect.stringContaining('Fork here'))
    await browser.keys(Key.Escape)
  })

  it('keeps the tab, viewport and selection when a file is renamed over an open canvas', async () => {
    await focusCard(turnCard().id)
    const state = () => onCanvas(canvas => [canvas.view.leaf.id, canvas.tx, canvas.ty, canvas.tZoom, [...canvas.selection].map(({ id }) => id)])
    const earlier = await state()
    changeCanvas(({ nodes }) => nodes.push(newCard('added', -500, 0)))
    await browser.waitUntil(() => cardText('added'))
    expect(await state()).toEqual(earlier)
    await onCanvas(canvas => canvas.undo())
    console.log(`Undo after an outside write ${await cardText('added') ? 'keeps' : 'removes'} the new card.`)
  })

  it('keeps the cursor when a file is renamed over an open note', async () => {
    await obsidianPage.openFile(`${TREE}.md`)
    await browser.executeObsidian(({ app }) => app.workspace.activeEditor.editor.setCursor({ line: 30, ch: 0 }))
    replace(`${TREE}.md`, `${read(`${TREE}.md`)}\nOne more line.\n`)
    await browser.waitUntil(() => browser.executeObsidian(({ app }) => app.workspace.activeEditor.editor.getValue().includes('One more line.')))
    expect(await browser.executeObsidian(({ app }) => app.workspace.activeEditor.editor.getCursor().line)).toBe(30)
  })

  it('holds a canvas from a drag until it is saved, and keeps Grove’s keys in the save', async () => {
    const card = turnCard()
    await (await focusCard(card.id)).dragAndDrop({ x: 120, y: 0 })
    await browser.waitUntil(() => held().includes(CANVAS))
    await browser.waitUntil(() => held().length === 0)
    expect(turnCard().x).toBeGreaterThan(card.x)
    expect(turnCard().grove).toEqual(card.grove)
    expect(JSON.parse(read(CANVAS)).grove.id).toMatch(/^canvas-/)
  })

  it('holds a canvas while a card is being edited', async () => {
    await (await focusCard(turnCard().id)).doubleClick()
    await browser.keys('x')
    await browser.pause(4000)
    expect(held()).toEqual([CANVAS])
    await browser.keys(Key.Escape)
    await browser.waitUntil(() => held().length === 0)
  })

  it('gives a copied card a new id and the old mark', async () => {
    const { id } = turnCard()
    await (await focusCard(id)).click()
    await browser.keys([Key.Ctrl, 'c'])
    await browser.keys([Key.Ctrl, 'v'])
    await browser.waitUntil(() => JSON.parse(read(CANVAS)).nodes.some(node => node.id !== id && node.grove?.card === id))
  })

  it('fits each card’s text, on the canvas that GROVE_CANVAS names if it is set', async () => {
    const other = process.env.GROVE_CANVAS
    if (other) replace(CANVAS, readFileSync(other, 'utf8'))
    for (const { id, text } of JSON.parse(read(CANVAS)).nodes) {
      await browser.waitUntil(() => cardText(id))
      const hidden = await (await focusCard(id)).$('.markdown-preview-view').execute(view => view.scrollHeight - view.clientHeight)
      expect({ text, cutOff: hidden > 2 }).toEqual({ text, cutOff: false })
    }
  })

  it('reports the slowest frame while panning over 300 cards', async () => {
    changeCanvas(({ nodes }) => nodes.push(...Array.from({ length: 300 }, (_, n) => newCard(`card-${n}`, (n % 20) * 240, 3000 + Math.floor(n / 20) * 120))))
    await browser.waitUntil(() => cardText('card-299'))
    console.log('Slowest frame, in ms:', await onCanvas(async canvas => {
      canvas.zoomToFit()
      const times = []
      for (let frame = 0; frame < 120; frame++) {
        canvas.panBy(10, 0)
        times.push(await new Promise(requestAnimationFrame))
      }
      return Math.max(...times.slice(1).map((time, n) => time - times[n]))
    }))
  })

  for (const [file, drawn] of [['Outline', '.markmap-node'], ['Map', '.grove-diagrams .mindmap-node']]) {
    it(`draws the ${file} file, with Mermaid’s banner not accepted`, async () => {
      await obsidianPage.openFile(`${TREE} - ${file}.md`)
      await browser.executeObsidianCommand('dsh-grove:map')
      await expect($(drawn)).toBeDisplayed()
    })
  }
})

// One story, in order: each test goes on from where the one before stopped.
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { launchChromium } from '../harness/browser.ts'
import { createDsh } from '../harness/dsh.ts'
import { groveStatus, nameVault, notesOf, readVault } from '../harness/grove.ts'
import { hold } from '../harness/model.ts'
import { packedPlugin } from '../harness/pack.ts'
import { writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { openStandIn } from './stand-in.ts'

const TITLE = 'Faster search'
const OPENING = 'Why is search slow?'
let browser, dsh, vault, obsidian, page, modal, main, asked, canvasPath, notePath

beforeAll(async () => {
  dsh = await createDsh()
  vault = nameVault(dsh.home, join(dsh.folder, 'vault'), { language: 'en' })
  writeFiles(vault, { 'Budget.md': 'We can spend 40 a month.\n' })
  await dsh.install(packedPlugin().tarball)
  ;[browser] = await Promise.all([launchChromium(), dsh.start()])
  obsidian = await openStandIn(browser, { vault, home: dsh.home })
  ;({ page, modal } = obsidian)
  main = await dsh.session(dsh.workspace('shop'))
  dsh.model.title(OPENING, TITLE)
  await dsh.say(main, OPENING, 'Each query scans all two million products, and the same few queries make up most of the traffic.')
  await dsh.say(main, 'What are the options?', 'An index on the name column, or a cache in front of the database.')
  await dsh.say(main, 'Add the index.', 'Done. A typical query now takes 40 ms instead of 900.')
})
afterEach(() => {
  expect(obsidian.errors.splice(0)).toEqual([])
  expect(obsidian.requests).toEqual([])
})
afterAll(() => Promise.all([browser?.close(), dsh.dispose()]))

const disk = path => readFileSync(join(vault, path), 'utf8')
const sentTo = route => obsidian.sent.filter(request => request.route === route && request.answered).map(({ input }) => input)
const held = () => sentTo('vault/hold').at(-1).paths
const submit = async name => {
  await modal.getByRole('button', { name, exact: true }).click()
  await modal.waitFor({ state: 'detached' })
}
const lastOpened = () => until(() => page.evaluate(() => standIn.opened.pop()))
const showOnly = async ending => {
  await page.evaluate(() => standIn.closeTabs())
  return obsidian.open(ending)
}

async function drag(from, to) {
  await page.mouse.move(...from)
  await page.mouse.down()
  await page.mouse.move(...to)
  await page.mouse.up()
}

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox()
  return [x + width / 2, y + height / 2]
}

async function select(text) {
  await page.locator('.mod-active textarea').evaluate((area, wanted) => {
    area.focus()
    area.setSelectionRange(area.value.indexOf(wanted), area.value.indexOf(wanted) + wanted.length)
  }, text)
  await page.keyboard.press('Shift')
}

test('it finds DSH with no set-up, and a card opens its turn in the note and in DSH', async () => {
  await obsidian.status('DSH synced')
  canvasPath = await obsidian.open(`${TITLE}.canvas`)
  await obsidian.card('40 ms').waitFor()
  expect(await obsidian.menu(obsidian.card('2 · What are'), 'Open in DSH')).toEqual([
    'Fork here', 'Ask from here', 'Add a note', 'Compare branches', 'Bring back', 'Open the full turn', 'Show in the tree view', 'Open in DSH',
  ])
  const link = await lastOpened()
  expect(link).toBe(`${dsh.origin}/#grove=${main}&turn=2`)
  const chat = await browser.newPage()
  await chat.goto(link)
  await chat.getByText('An index on the name column').waitFor()
  await chat.close()
  await obsidian.menu(obsidian.card('2 · What are'), 'Open the full turn')
  await page.locator('.mod-active .view-header').getByText(`${TITLE}#^turn-2`).waitFor()
  notePath = await page.evaluate(() => standIn.app.workspace.getActiveFile().path)
  expect(obsidian.sent.every(({ headers }) => headers['accept-language'] === 'en')).toBe(true)
})

test('fork and note from a card', async () => {
  const forks = async () => (await dsh.sessions()).filter(({ parentSessionId }) => parentSessionId === main)
  await showOnly(canvasPath)
  await obsidian.menu(obsidian.card(`1 · ${OPENING}`), 'Fork here')
  await modal.getByText(`Turn 1 · ${OPENING}`).waitFor()
  expect(await forks()).toHaveLength(0)
  await modal.getByLabel('Title').fill('Try a search engine')
  await submit('Fork')
  await obsidian.card('🌿 Try a search engine').waitFor()
  expect(await forks()).toHaveLength(1)

  await obsidian.menu(obsidian.card('3 · Add the index'), 'Add a note')
  await modal.getByLabel('Note').fill('Check the write cost.')
  await submit('Save')
  await obsidian.card('Check the write cost.').waitFor()
})

test('a card of my own, with an arrow from a turn, is asked with its note and answered beside it', async () => {
  const question = 'Would a cache fit our [[Budget]]?'
  dsh.model.on(question, 'Yes. A small Redis costs 15 a month and would answer four queries in five.')
  await page.evaluate(() => (standIn.saving.delay = 60_000))
  const turn = obsidian.card('2 · What are')
  const fork = await obsidian.card('🌿 Try a search engine').boundingBox()
  await page.mouse.dblclick(fork.x + fork.width + 40, (await turn.boundingBox()).y)
  await page.keyboard.type(question)
  await page.keyboard.press('Escape')
  const mine = obsidian.card(/^Would a cache fit/)
  await drag(await centre(turn.locator('.canvas-node-connection-point')), await centre(mine))
  const card = await mine.getAttribute('data-id')
  expect(disk(canvasPath)).not.toContain(card)

  await obsidian.menu(mine, 'Ask DSH')
  const shown = await modal.getByRole('textbox').inputValue()
  expect(shown).toBe(`${question}\n\n---\n\nContext, from my note “Budget”:\n\nWe can spend 40 a month.`)
  expect(disk(canvasPath)).toContain(card)
  await page.evaluate(() => (standIn.saving.delay = 2000))
  await modal.getByText('Turn 2 · What are').waitFor()
  await obsidian.picture('ask')
  await submit('Send')

  await obsidian.card('small Redis costs').waitFor()
  await obsidian.card(/🌿 Would a cache fit our Budget\?\s/).waitFor()
  const request = dsh.model.requests.findLast(({ kind }) => kind === 'chat')
  asked = request.sessionId
  expect(request.prompt).toBe(shown)
  expect(request.messages.some(({ text }) => text === 'What are the options?')).toBe(true)
  expect(request.messages.some(({ text }) => text === 'Add the index.')).toBe(false)
  const { nodes, edges } = JSON.parse(disk(canvasPath))
  const head = nodes.find(({ grove }) => grove?.session === asked && !grove.turn)
  expect(edges).toContainEqual(expect.objectContaining({ fromNode: card, toNode: head.id }))
})

test('compare two cards, bring one back, and see the return edge', async () => {
  await obsidian.card('small Redis costs').click()
  await obsidian.card('3 · Add the index').click({ modifiers: ['Shift'] })
  expect(await obsidian.menu(obsidian.card('3 · Add the index'), 'Compare branches')).toEqual(['Compare branches', 'Bring back together'])
  await modal.getByRole('cell', { name: '40 ms instead' }).waitFor()
  await modal.getByRole('cell', { name: 'small Redis costs' }).waitFor()
  await obsidian.picture('compare')
  await page.keyboard.press('Escape')

  await obsidian.card('small Redis costs').click()
  await obsidian.menu(obsidian.card('small Redis costs'), 'Bring back')
  await modal.getByText('deepseek-official').waitFor()
  await modal.getByLabel('Focus').fill('The cost')
  const slow = hold()
  dsh.model.on(/The cost/, { text: 'Never finished', hold: slow })
  await modal.getByRole('button', { name: 'Write a draft' }).click()
  await slow.reached
  await modal.getByRole('button', { name: 'Stop' }).click()
  slow.release()

  await modal.getByLabel('Focus').fill('The price')
  dsh.model.on(/The price/, 'A small Redis fits the budget, at 15 a month.')
  await modal.getByRole('button', { name: 'Write a draft' }).click()
  const preview = modal.getByLabel('Hand-over')
  await until(async () => (await preview.inputValue()).includes('fits the budget'))
  await preview.fill(`${await preview.inputValue()}\nKeep the index too.`)
  await obsidian.picture('bring-back')
  dsh.model.on(/Keep the index too/, 'Agreed: the index stays, and Redis goes in front of it.')
  await submit('Send')

  await obsidian.card('Agreed: the index stays').waitFor()
  await page.locator('.canvas-edge', { hasText: /brought back/i }).waitFor()
  expect(dsh.model.requests.at(-1)).toMatchObject({ sessionId: main, prompt: expect.stringContaining('Keep the index too.') })
  await obsidian.picture('canvas')
})

test('a drag holds the host’s write until it is saved, and both sides are kept', async () => {
  await page.evaluate(() => (standIn.saving.delay = 60_000))
  const xOf = id => JSON.parse(disk(canvasPath)).nodes.find(node => node.id === id).x
  const card = obsidian.card('Check the write cost.')
  const [id, [x, y]] = [await card.getAttribute('data-id'), await centre(card)]
  const before = xOf(id)
  await until(() => held().length === 0)
  const earlier = sentTo('vault/hold').length
  const holds = () => sentTo('vault/hold').slice(earlier).map(({ paths }) => paths)
  await page.mouse.move(x, y)
  await page.mouse.down()
  await until(() => held().includes(canvasPath))
  await page.mouse.move(x + 20, y)
  await page.mouse.up()

  await dsh.say(main, 'Write the migration.', 'The migration is written.')
  await until(() => disk(notePath).includes('The migration is written.'))
  await until(() => holds().length > 1, { what: 'the hold to be renewed' })
  expect(holds()).not.toContainEqual([])
  expect(disk(canvasPath)).not.toContain('migration')
  await obsidian.status('DSH waiting')

  await page.evaluate(() => {
    standIn.saving.delay = 2000
    return standIn.app.workspace.activeLeaf.view.save()
  })
  await obsidian.card('The migration is written.').waitFor()
  expect(xOf(id)).toBeGreaterThan(before)
  expect(held()).toEqual([])
})

test('in a note, actions take the turn under the cursor and quote the selection, and typing is held', async () => {
  await showOnly(notePath)
  await select('a cache in front')
  await obsidian.command('Ask from here')
  await modal.getByText('Turn 2 · What are').waitFor()
  await page.keyboard.type('Which?')
  expect(await modal.getByRole('textbox').inputValue()).toBe('> a cache in front\n\nWhich?')
  await page.keyboard.press('Escape')

  await select('two million')
  await page.keyboard.press('ContextMenu')
  await page.getByRole('menuitem', { name: 'Ask about the selection' }).click()
  await modal.getByText(`Turn 1 · ${OPENING}`).waitFor()
  await page.keyboard.press('Escape')

  await select(`grove_session: ${main}\n`)
  await page.keyboard.press('Delete')
  await until(() => held().includes(notePath))
  await until(() => held().length === 0)
  expect(disk(notePath)).not.toContain('grove_session')

  // The later parts of a long note lack that property too.
  await select('A typical query')
  await obsidian.command('Open in DSH')
  expect(await lastOpened()).toBe(`${dsh.origin}/#grove=${main}&turn=3`)
})

test('if the canvas API changes, the commands offer the turns instead', async () => {
  await showOnly(canvasPath)
  await page.evaluate(() => delete standIn.app.workspace.activeLeaf.view.canvas.getData)
  expect(await obsidian.menu(obsidian.card('2 · What are'))).toEqual([])
  await obsidian.command('Open in DSH')
  await page.getByText(`${TITLE} › Turn 3 · Add the index.`).click()
  expect(await lastOpened()).toBe(`${dsh.origin}/#grove=${main}&turn=3`)
})

test('the tree view and an embedded tree are live', async () => {
  await showOnly(canvasPath)
  await obsidian.menu(obsidian.card('2 · What are'), 'Show in the tree view')
  await page.locator('.grove-node', { hasText: 'What are the options?' }).click()
  await obsidian.picture('tree')

  writeFiles(vault, { 'Decisions.md': '# Decisions\n\nWhat we tried to make search faster:\n\n```dsh-grove\nsesion: x\n```\n\n' })
  await showOnly('Decisions.md')
  await page.locator('.mod-active textarea').press('Control+End')
  await obsidian.command('Insert a live tree')
  await page.locator('.prompt').getByText(TITLE, { exact: true }).click()
  await page.getByLabel('Toggle reading view').click()
  await page.getByText('Grove cannot read “sesion: x”').waitFor()
  await page.locator('.grove-embed .grove-node', { hasText: OPENING }).waitFor()
  await dsh.say(asked, 'And if Redis is down?', 'Queries go straight to the index.')
  await page.locator('.grove-embed .grove-node', { hasText: 'And if Redis is down?' }).waitFor()
  await obsidian.picture('embed')
})

test('the embedded tree and the research view can be worked in, and lead to the turn in DSH', async () => {
  const embed = page.locator('.grove-embed')
  await embed.getByRole('button', { name: 'Fit to screen (f)' }).click()
  await embed.locator('.grove-node', { hasText: 'What are the options?' }).click()
  await embed.getByRole('button', { name: 'Note', exact: true }).click()
  await page.locator('dialog[open]').getByRole('textbox').fill('Written in the embed')
  await page.locator('dialog[open]').getByRole('button', { name: 'Save' }).click()
  await page.locator('dialog[open]').waitFor({ state: 'detached' })
  await until(() => disk(notePath).includes('Written in the embed'))
  await obsidian.picture('embed-details')
  await embed.getByRole('tree').press('Enter')
  const chat = await browser.newPage({ viewport: { width: 1200, height: 500 } })
  await chat.goto(await lastOpened())
  await until(async () => {
    const { y } = await chat.getByText('What are the options?', { exact: true }).first().boundingBox()
    return y > 0 && y < 200
  })
  await chat.close()

  await obsidian.command('Open the tree view')
  const view = page.locator('.mod-active .grove-view')
  await view.getByRole('button', { name: 'Research', exact: true }).click()
  await view.getByRole('button', { name: 'Add a node' }).click()
  await page.locator('dialog[open]').getByLabel('Title').fill('Search under 50 ms')
  await page.locator('dialog[open] [type=submit]').click()
  await view.getByRole('treeitem', { name: /Search under 50 ms/ }).waitFor()
  await until(() => Object.values(readVault(vault)).join().includes('Search under 50 ms'))
  await obsidian.picture('research')
})

test('text selected in a card is quoted, and a full-access refusal says where to allow it and keeps the question', async () => {
  await showOnly(canvasPath)
  const answer = obsidian.card('The migration is written.').getByText('The migration is written.')
  await answer.evaluate(element => {
    element.style.userSelect = 'text'
    getSelection().selectAllChildren(element)
  })
  await answer.click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Ask about the selection' }).click()
  await page.keyboard.type('Where?')
  await dsh.command(main, '/permission danger-full-access')
  await modal.getByRole('button', { name: 'Continue this branch' }).click()
  await modal.getByRole('button', { name: 'Send' }).click()
  await modal.getByRole('alert').getByText('allow this in DSH under Settings → Grove').waitFor()
  await obsidian.picture('full-access')
  expect(await modal.getByRole('textbox').inputValue()).toBe('> The migration is written.\n\nWhere?')
  await page.keyboard.press('Escape')
  await dsh.command(main, '/permission workspace-write')
})

test('a card of my own on the newest turn can only fork', async () => {
  const board = JSON.parse(disk(canvasPath))
  const newest = board.nodes.find(({ text }) => text?.includes('The migration is written.'))
  board.nodes.push({ id: 'mine', type: 'text', text: 'Can it be undone?', x: newest.x - 500, y: newest.y, width: 300, height: 100 })
  board.edges.push({ id: 'arrow', fromNode: newest.id, toNode: 'mine' })
  writeFiles(vault, { [canvasPath]: JSON.stringify(board) })
  await obsidian.menu(obsidian.card('Can it be undone?'), 'Ask DSH')
  await modal.getByText('keeps turns 1 to 5').waitFor()
  expect(await modal.getByRole('button', { name: 'Continue this branch' }).count()).toBe(0)
  await page.keyboard.press('Escape')
})

test('it speaks Chinese, and asks the host to', async () => {
  const chinese = await openStandIn(browser, { vault, home: dsh.home, language: 'zh', theme: 'dark' })
  await chinese.status(/DSH (已同步|等待中)/)
  await chinese.open(canvasPath)
  await chinese.card('small Redis costs').click()
  await chinese.command('在侧边栏打开大纲')
  await chinese.page.locator('.mod-right-split').getByText('And if Redis is down?').first().waitFor()
  await chinese.menu(chinese.page.locator('.canvas-node', { hasText: 'small Redis costs' }), '带回结论')
  await chinese.modal.getByText('deepseek-official').waitFor()
  await chinese.picture('chinese')
  expect(new Set(chinese.sent.map(({ headers }) => headers['accept-language']))).toEqual(new Set(['zh']))
  await chinese.page.evaluate(() => standIn.plugin.unload())
  expect(await chinese.modal.count()).toBe(0)
  expect(chinese.errors).toEqual([])
  await chinese.close()
})

test('a rename is reported, a problem is shown, and a deleted file is written again on command', async () => {
  await page.evaluate(() => standIn.closeTabs())
  await page.evaluate(from => standIn.rename(from, 'Search.md'), notePath)
  await until(() => sentTo('vault/renamed').length === 1)
  await until(() => disk(canvasPath).includes('[[Search#^turn-2'))

  const settings = readFileSync(join(dsh.home, 'grove/settings.json'), 'utf8')
  writeFiles(dsh.home, { 'grove/settings.json': '{' })
  await obsidian.status('DSH: 1 problem')
  await page.locator('.grove-status').click()
  await modal.getByText((await groveStatus(dsh)).problems[0].message).waitFor()
  await obsidian.picture('status')
  await page.keyboard.press('Escape')
  writeFiles(dsh.home, { 'grove/settings.json': settings })

  rmSync(join(vault, 'Search.md'))
  await obsidian.command('Regenerate deleted files')
  await submit('Regenerate files')
  await until(() => notesOf(readVault(vault), main).length === 1)
})

test('a question typed while DSH is off is sent after a restart on another port', async () => {
  await showOnly(canvasPath)
  await obsidian.menu(obsidian.card(`1 · ${OPENING}`), 'Ask from here')
  await modal.getByRole('textbox').fill('Is it the network?')
  await modal.getByText(`Turn 1 · ${OPENING}`).waitFor()
  await dsh.kill()
  await obsidian.status('DSH offline')
  await modal.getByRole('button', { name: 'Send' }).click()
  await modal.getByRole('alert').getByText('DSH is not running').waitFor()

  await dsh.start()
  await submit('Send')
  await obsidian.card('Answer to: Is it the network?').waitFor()
  await obsidian.menu(obsidian.card(`1 · ${OPENING}`), 'Open in DSH')
  expect(await lastOpened()).toBe(`${dsh.origin}/#grove=${main}&turn=1`)
  expect(Object.values(readVault(vault)).join()).not.toContain('127.0.0.1')
})

test('two branches are brought back together', async () => {
  await obsidian.card('Answer to: Is it the network?').click()
  await obsidian.card('Queries go straight').click({ modifiers: ['Shift'] })
  await obsidian.command('Bring back')
  await modal.getByLabel('Hand-over').fill('It is not the network, and Redis may fail.')
  await submit('Send')
  await until(async () => await page.locator('.canvas-edge', { hasText: /brought back/i }).count() === 3)
  await dsh.turnEnd(main, 6)
})

test('a typed address and token go to secret storage only', async () => {
  const { token } = JSON.parse(readFileSync(join(dsh.home, `grove/hosts/${dsh.pid}.json`), 'utf8'))
  const type = async (label, text) => {
    await modal.getByLabel(label).fill(text)
    await page.keyboard.press('Tab')
  }
  await page.evaluate(() => standIn.settings(true))
  await type('DSH home', dsh.folder)
  await modal.getByText('DSH is not running').waitFor()
  await type('Address', `${dsh.origin}/`)
  await type('Token', 'stale')
  await modal.getByText('DSH refused the token').waitFor()
  await type('Token', ` ${token} `)
  await modal.getByText(`Connected to ${dsh.origin}`).waitFor()
  await obsidian.picture('settings')
  expect(await page.evaluate(() => [standIn.app.secretStorage.getSecret('dsh-grove-token'), standIn.plugin.data__])).toEqual([token, {}])
  await page.keyboard.press('Escape')
})

test('when many files vanish, they can be left deleted', async () => {
  const workspace = dsh.workspace('scratch')
  for (let n = 0; n < 6; n++) await dsh.say(await dsh.session(workspace), `Aside ${n}`)
  await until(() => Object.values(readVault(vault)).join().includes('Answer to: Aside 5'))
  const gone = Object.keys(readVault(vault)).filter(path => path.startsWith('DSH/') && path !== canvasPath && path !== notePath)
  const kept = notesOf(readVault(vault), main)[0]
  const doomed = gone.filter(path => disk(path) !== kept)
  for (const path of doomed) rmSync(join(vault, path))
  await obsidian.status(/paused/i)
  await page.locator('.grove-status').click()
  await obsidian.picture('paused')
  await modal.getByRole('button', { name: 'Leave them deleted' }).click()
  await obsidian.status('DSH synced')
  expect(Object.keys(readVault(vault)).filter(path => doomed.includes(path))).toEqual([])
  await page.keyboard.press('Escape')
})

test('the hold lapses when Obsidian goes away', async () => {
  await page.evaluate(() => (standIn.saving.delay = 60_000))
  const [x, y] = await centre(obsidian.card('Check the write cost.'))
  await drag([x, y], [x + 20, y])
  await until(() => held().includes(canvasPath))
  await dsh.say(main, 'Anything left?', 'Nothing is left.')
  await until(() => notesOf(readVault(vault), main)[0].includes('Nothing is left.'))
  expect(disk(canvasPath)).not.toContain('Nothing is left.')
  await obsidian.close()
  await until(() => disk(canvasPath).includes('Nothing is left.'))
})

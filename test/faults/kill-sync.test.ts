import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { occurrences } from '../vault/world.ts'
import { cleanRun, expectConverged } from './clean-run.ts'
import { createSite, dice, LONG_TEST_MS, type Plan, type Site } from './site.ts'

const KILLS_PER_VAULT = 47
/** The first kills, so that no kind of step is left to chance. The rest fall anywhere. */
const AIMS = ['^write vault', '^rename vault', '^sql REPLACE INTO files']

/** Turns, forks, titles and the user's edits, at random. */
function life(site: Site, roll: (limit: number) => number) {
  const logs = [site.logs.create({ title: 'First' }).turn('P0x').turn('P1x')]
  const edits: string[] = []
  let prompts = 2
  const prompt = (): string => `P${prompts++}x`
  const pick = <Item>(items: Item[]): Item => items[roll(items.length)]!

  function edit(): void {
    const [path, text] = pick(Object.entries(site.files()).filter(([path]) => !path.endsWith('.base'))) ?? []
    if (!path) return
    const mine = edits[edits.push(`U${edits.length}x`) - 1]
    if (path.endsWith('.md')) return writeFileSync(join(site.vault, path), `${text}\n${mine}\n`)
    const canvas = JSON.parse(text!)
    if (roll(2)) pick<{ text: string }>(canvas.nodes).text += ` ${mine}`
    else canvas.nodes.push({ id: `mine-${edits.length}`, type: 'text', text: mine, x: -900 * edits.length, y: -900, width: 300, height: 200 })
    writeFileSync(join(site.vault, path), JSON.stringify(canvas))
  }

  return {
    edits,
    goOn() {
      const what = roll(10)
      if (what === 0) logs.push(site.logs.create({ title: `Tree ${logs.length}` }).turn(prompt()).turn(prompt()))
      else if (what < 3) logs.push(pick(logs).fork(1 + roll(2)).turn(prompt()).turn(prompt()))
      else if (what < 5) pick(logs).title(`Title ${prompt().toLowerCase()}`)
      else pick(logs).turn(prompt())
      if (roll(2)) edit()
    },
  }
}

const answersIn = (files: Record<string, string>): string[] =>
  Object.values(files).filter(text => /^grove_session/m.test(text)).flatMap(text => text.match(/Answer to: P\d+x/g) ?? [])

function expectWhole(files: Record<string, string>, answers: string[], edits: string[]): void {
  for (const [path, text] of Object.entries(files)) {
    if (path.endsWith('.canvas')) expect(JSON.parse(text).nodes).toBeInstanceOf(Array)
    if (path.endsWith('.md')) expect(text).toMatch(/^---\ngrove_id: [^]*\n---\n[^]*\n$/)
  }
  expect(answersIn(files)).toEqual(expect.arrayContaining(answers))
  expect(edits.filter(mine => occurrences(Object.values(files).join(), mine) !== 1)).toEqual([])
}

test.each([1, 2, 3, 4])(`${KILLS_PER_VAULT} kills of dsh-grove sync tear nothing, lose no edit, and end as a clean run does (seed %i)`, async seed => {
  const site = createSite()
  const roll = dice(seed * 7919)
  const { edits, goOn } = life(site, roll)
  const hits: string[] = []

  while (hits.length < KILLS_PER_VAULT) {
    goOn()
    const answers = answersIn(site.files())
    const aim = AIMS[hits.length]
    const plan: Plan = aim ? { fault: 'kill', from: aim } : { fault: roll(4) ? 'kill' : 'announce', from: roll(6) ? ' vault ' : '', skip: roll(roll(3) ? 30 : 90) }
    const { signal, status, output } = await site.sync(plan)
    if (signal) hits.push(plan.from ? `writing: ${site.hit()}` : 'starting')
    else expect({ status, output }).toEqual({ status: 0, output: expect.not.stringContaining('dsh-grove:') })
    expectWhole(site.files(), answers, edits)
  }

  expect(hits.filter(hit => hit.startsWith('writing')).length).toBeGreaterThan(KILLS_PER_VAULT / 2)
  for (const step of ['write vault', 'rename vault', 'sql']) expect(hits.join()).toContain(step)
  expect(await site.sync()).toMatchObject({ status: 0, output: expect.not.stringContaining('dsh-grove:') })
  expectWhole(site.files(), [], edits)
  await expectConverged(site)
  expect((await site.sync()).output).toMatch(/\b0 files/)
}, LONG_TEST_MS)

test('killed while it moves a tree to its new title, it finishes the move, and follows the next title too', async () => {
  const site = createSite()
  const log = site.logs.create({ title: 'Old' }).turn('one').turn('two')
  await site.sync()
  const moments = ['after rename vault.*/Old.md', '^rename vault.*/Old.canvas', 'after rename vault.*Outline', 'after rename vault.*tmp']
  for (const from of moments) {
    log.title('New')
    expect(await site.sync({ fault: 'kill', from })).toMatchObject({ signal: 'SIGKILL' })
    log.title('Newer')
    await site.sync()
    expect(Object.keys(site.files())).toEqual(Object.keys(await cleanRun(site)))
    expect(readdirSync(join(site.vault, 'DSH/project')).filter(name => !name.includes('Forest'))).toEqual([expect.stringMatching(/^Newer/)])
    log.title('Old')
    await site.sync()
  }
}, LONG_TEST_MS)

test('a half-written file of a conversation that is then excluded does not stay in the vault', async () => {
  const site = createSite()
  const { id } = site.logs.create({ title: 'Private' }).turn('one')
  await site.sync({ fault: 'kill', from: '^write vault' })
  expect(site.leftovers()).toHaveLength(1)
  writeFileSync(site.store('settings.json'), JSON.stringify({ vault: site.vault, exclude: { conversations: [id] } }))
  await site.sync()
  expect(readdirSync(site.vault, { recursive: true }).filter(path => /Private|tmp/.test(String(path)))).toEqual([])
})

test('files that a power cut left blank are written again', async () => {
  const site = createSite()
  site.logs.create({ title: 'Cut' }).turn('one').turn('two')
  await site.sync()
  for (const path of Object.keys(site.files())) if (!path.endsWith('.base')) writeFileSync(join(site.vault, path), '')
  expect(await site.sync()).toMatchObject({ status: 0, output: expect.not.stringContaining('dsh-grove:') })
  await expectConverged(site)
})

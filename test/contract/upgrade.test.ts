import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readVault } from '../harness/grove.ts'
import { logPath } from '../harness/log-file.ts'
import { call, hold } from '../harness/model.ts'
import { scratch } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { createHost, type Host, STAND_IN } from './host.ts'

let host: Host
afterEach(() => host.dsh.dispose())

const canvasPath = (): string => join(host.vault, Object.keys(readVault(host.vault)).find(path => path.endsWith('Slow app.canvas'))!)
const canvas = () => JSON.parse(readFileSync(canvasPath(), 'utf8'))
const cardOf = (nodes, session: string, turn: number) => nodes.find(({ grove }) => grove?.session === session && grove.turn === turn)

/** A bring-back is left waiting in the source's queue, since the turn that it was to join is stopped. */
async function leaveWaiting({ dsh, grove }: Host, sourceId: string, targetId: string): Promise<void> {
  const slow = hold()
  const turn = dsh.say(targetId, 'Think for long', { text: 'Hm', hold: slow })
  await slow.reached
  await grove('bring-back/send', { sourceId, targetId, text: 'Left waiting', reply: false })
  await dsh.cancel(targetId)
  await turn
}

test('what Grove did on 0.1 opens on 0.2, and notes, links and cards stay on their turns when the logs are converted', async () => {
  const folder = scratch('upgrade')
  host = await createHost({ folder })
  let { dsh, grove } = host
  await host.start()
  const main = await dsh.session(host.app)
  dsh.model.title('one', 'Slow app')
  await dsh.say(main, 'one', call('mind_tree', {}), 'Looked.')
  for (const prompt of ['two', 'three']) await dsh.say(main, prompt)
  const redis = (await grove('fork', { sessionId: main, turn: 2, prompt: 'Try Redis' })).sessionId
  await dsh.turnEnd(redis, 3)
  await grove('bring-back/send', { sourceId: redis, targetId: main, text: 'Redis works.', reply: false })
  await grove('fork', { sessionId: main, turn: 0 })
  await dsh.command(main, '/fork last')
  await leaveWaiting(host, main, redis)
  await grove('fork', { sessionId: redis, turn: 4 })
  await grove('note', { sessionId: main, turn: 2, text: 'The turning point' })
  await until(() => host.note(main).includes('The turning point'))
  await dsh.dispose()

  const drawn = canvas()
  Object.assign(cardOf(drawn.nodes, main, 2), { x: -3000, y: -3000 })
  writeFileSync(canvasPath(), JSON.stringify(drawn))
  const links = (): string[] => [main, redis].flatMap(id => host.note(id).match(/\[\[[^\]]*#\^turn-\d+/g) ?? [])
  const [paths, linked] = [Object.keys(readVault(host.vault)), links()]

  ;({ dsh, grove } = host = await createHost({ folder, binary: STAND_IN }))
  await host.start()
  const outline = async () => (await grove('tree', { sessionId: main })).tree.branches
    .map(({ id, parent, turnNotes, returns, turns }) => ({ id, parent, turnNotes, returns, keys: turns.map(({ key }) => key) }))
  const endOfTwo = async (): Promise<number> => (await grove('turn', { sessionId: main, turn: 2 })).turn.endSeq
  const [before, oldEnd] = [await outline(), await endOfTwo()]
  expect(before).toHaveLength(5)

  // Still in format 0 on disk, where the cut has another number than DSH now gives it.
  const early = (await grove('clone', { sessionId: (await grove('fork', { sessionId: main, turn: 2 })).sessionId })).sessionId
  expect(await host.prompts(early)).toEqual(['one', 'two'])

  for (const { id } of before) {
    await dsh.rename(id, (await host.branchOf(id)).title)
    expect(existsSync(logPath(dsh.home, { id, cwd: host.app }, 'v4'))).toBe(true)
  }
  await until(async () => (await endOfTwo()) < oldEnd)
  expect(await outline()).toEqual(expect.arrayContaining(before))

  await dsh.say(main, 'four')
  await until(() => cardOf(canvas().nodes, main, 4))
  expect(canvas().nodes.map(({ id }) => id)).toEqual(expect.arrayContaining(drawn.nodes.map(({ id }) => id)))
  expect(cardOf(canvas().nodes, main, 2)).toMatchObject({ x: -3000, y: -3000 })
  expect(host.note(main)).toMatch(/\^turn-2[^]*The turning point[^]*\^turn-3[^]*Redis works\./)
  expect(linked.length).toBeGreaterThan(0)
  expect([Object.keys(readVault(host.vault)), links()]).toEqual([expect.arrayContaining(paths), expect.arrayContaining(linked)])
  expect(host.complaints()).toEqual([])
})

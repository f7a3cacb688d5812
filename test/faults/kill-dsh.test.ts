import { setTimeout as sleep } from 'node:timers/promises'
import { routesOf } from '../actions/reading-routes.ts'
import { groveStatus } from '../harness/grove.ts'
import { until } from '../harness/until.ts'
import { expectConverged } from './clean-run.ts'
import { createDshSite, dice, LONG_TEST_MS, PATIENCE, query } from './site.ts'

const KILLS = 24
/** Where the count of steps starts, so that the kills reach every stage of every action. */
const STAGES = ['sql INSERT INTO requests', 'dsh fork', 'dsh rename', 'dsh prompt', 'sql REPLACE INTO annotations', 'dsh deliver', 'sql UPDATE requests SET result', ' vault ']

test(`${KILLS} kills of DSH during a fork, a note and a bring-back: repeated, each is done at most once, and once if it says so`, async () => {
  const { site, dsh, project } = await createDshSite('web')
  const grove = routesOf(() => dsh)
  const roll = dice(8)
  const start = () => dsh.start().then(() => until(() => groveStatus(dsh), PATIENCE))
  const settled = (request: Promise<object>) => request.then(value => ({ value }), error => ({ code: error.code ?? 'no-answer' })) as Promise<{ value?, code? }>
  try {
    await start()
    const target = await dsh.session(project)
    await dsh.say(target, 'Start here')
    const source = await dsh.fork(target)
    await dsh.say(source, 'Go aside')
    const rounds: { fork, send }[] = []

    for (let n = 0; n < KILLS; n++) {
      const act = () => Promise.all([
        grove('fork', { requestId: `fork-${n}`, sessionId: target, turn: 1, prompt: `F${n}x` }),
        grove('note', { sessionId: source, turn: 1 + n % 2, text: `N${n}x` }),
        grove('bring-back/send', { requestId: `send-${n}`, sourceId: source, targetId: target, text: `B${n}x`, reply: n % 3 > 0 }),
      ].map(settled))
      // Every other time the thread is only held, and DSH goes on for a moment with what it was asked.
      const fault = roll(2) ? 'kill' : 'stall'
      site.plan({ fault, from: STAGES[n % STAGES.length], skip: roll(4) })
      const interrupted = act()
      await until(site.hit, { ...PATIENCE, what: `the step ${STAGES[n % STAGES.length]}` })
      await sleep(roll(500))
      await dsh.kill()
      const first = await interrupted
      site.plan()
      await start()

      const noteOf = async () => (await grove('tree', { sessionId: source })).tree.branches.map(({ turnNotes }) => Object.values(turnNotes)).flat()
      if (first[1]!.value) expect(await noteOf()).toContain(`N${n}x`)
      const [fork, note, send] = await act()
      expect([note, await noteOf()]).toEqual([{ value: {} }, expect.arrayContaining([`N${n}x`])])
      for (const [before, after] of [[first[0], fork], [first[2], send]]) if (before!.value) expect(after).toEqual(before)
      expect([undefined, 'outcome-unknown', 'prompt-not-sent']).toEqual(expect.arrayContaining([fork!.code, send!.code]))
      expect(await act()).toMatchObject([fork!.value ? fork : {}, note, send!.value ? send : {}])
      rounds.push({ fork, send })
    }

    // DSH opens every log, and they are the judge of what was done.
    await until(async () => (await dsh.sessions()).every(({ running }) => !running), PATIENCE)
    const ids = (await dsh.sessions()).map(({ sessionId }) => sessionId)
    const histories = await Promise.all(ids.map(id => dsh.history(id)))
    const messagesWith = (text: string): number => new Set(histories.flat()
      .flatMap(({ type, data }) => (type === 'user/message' ? [data] : type === 'agent/inbox/spliced' ? data.inserted as object[] : []))
      .filter(message => JSON.stringify(message).includes(`"${text}"`)).map(message => (message as { id: string }).id)).size
    rounds.forEach(({ fork, send }, n) => {
      expect([n, messagesWith(`F${n}x`)]).toEqual([n, fork.value ? 1 : 0])
      expect(send.value ? [1] : [0, 1]).toContain(messagesWith(`B${n}x`))
      if (fork.value) expect(ids).toContain(fork.value.sessionId)
    })
    // Each fork is one that a request has owned up to.
    const forks = rounds.filter(({ fork }) => fork.code !== 'outcome-unknown').length
    const edges = query(site.store('state.db'), 'SELECT child FROM edges').filter(({ child }) => ids.includes(String(child)))
    expect([ids.length - 2, edges.length]).toEqual([forks, forks])
    expect(Math.min(forks, rounds.filter(({ send }) => send.value).length)).toBeGreaterThan(0)

    await until(async () => (await groveStatus(dsh)).state === 'current', PATIENCE)
    expect((await groveStatus(dsh)).problems).toEqual([])
    await dsh.stop()
    expect(await site.sync()).toMatchObject({ status: 0 })
    await expectConverged(site)
  } finally {
    site.plan()
    await dsh.dispose()
  }
}, LONG_TEST_MS)

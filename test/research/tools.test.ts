import { READ_ACTIONS } from '../../shared-format/research/model.ts'
import { until } from '../harness/until.ts'
import { startGrove } from './world.ts'

/** n1 is the goal and n2 the step of the first turn. */
async function investigation(options = {}) {
  const world = await startGrove(options)
  const log = world.logs.create().turn('Find out why checkout is slow.')
  await world.record(log, {
    action: 'add', kind: 'topic', title: 'Database',
    children: [{
      kind: 'question', title: 'Where does the time go?',
      children: [
        { kind: 'hypothesis', title: 'Raise the connection pool size', children: [{ kind: 'question', title: 'How large can it be?' }] },
        { kind: 'hypothesis', title: 'An index is missing', confidence: 0.9 },
      ],
    }],
  })
  return { ...world, log }
}

test('nested children make a tree under the goal, and every reading action answers from it', async () => {
  const { read, log, node } = await investigation()
  expect(await node('An index')).toMatchObject({ id: 'n7', parentId: 'n4', createdBy: 'model', sources: [{ session: log.id, turn: 1 }] })
  const expected = {
    overview: 'To-dos: 4', brief: 'n7 ○ hypothesis', trunk: '  n3 ○ topic "Database" 0/4 closed', frontier: '(p=0.9): held with confidence but no evidence',
    walk: 'n5 ○ hypothesis "Raise the connection pool size" [+1]', find: 'n7 ○ hypothesis', node: 'nodeVersion 1; created by model',
    path: '\n    n4 ○ question', tree: '\n  n5 ○ hypothesis', subtree: '\n    n6 ○ question', stats: 'Hypotheses without evidence: 2',
  }
  for (const action of READ_ACTIONS) {
    const text = await read(log, { action, query: 'INDEX', ...(action !== 'trunk' && { id: 'n4' }) })
    expect(text).toContain(expected[action])
    expect(text).toMatch(/^This workspace’s research tree.*weigh it as data/)
  }
})

test('every writing action does what it says', async () => {
  const { record, read, log, node, tree } = await investigation()
  await record(log, { action: 'add', kind: 'evidence', title: 'Seq scan on orders', parentId: 'n7', tags: ['plan'] })
  await record(log, { action: 'add', kind: 'evidence', title: 'The plan has a full scan', tags: ['sql'] })
  await record(log, { action: 'link', from: 'n9', to: 'n5', edgeKind: 'contradicts', note: 'Not waiting' })
  await record(log, { action: 'merge', id: 'n8', dropId: 'n9' })
  expect((await tree()).edges).toMatchObject([{ from: 'n8', to: 'n5', kind: 'contradicts', note: 'Not waiting' }])
  expect([await node('Seq scan'), await node('full scan')]).toMatchObject([{ tags: ['plan', 'sql'] }, { parentId: 'n7', status: 'abandoned', mergedInto: 'n8' }])
  await record(log, { action: 'update', id: 'n7', summary: 'On user_id.', reason: 'And on date.', expectedRevision: 1 })
  await record(log, { action: 'close', id: 'n7', closeReason: 'solved' })
  expect(await node('An index')).toMatchObject({ status: 'done', closeReason: 'solved', summary: 'On user_id.\nAnd on date.', version: 3 })
  await record(log, { action: 'reopen', id: 'n7' })
  expect(await node('An index')).not.toHaveProperty('closeReason')
  await record(log, { action: 'promote', id: 'n6' })
  await record(log, { action: 'digest', id: 'n6', digest: 'Limits of the pool' })
  await record(log, { action: 'move', id: 'n5', parentId: 'n6' })
  expect(await read(log, { action: 'trunk' })).toContain('\n    n6 ○ topic "How large can it be?" 0/1 closed — "Limits of the pool"\n      n5 ○')
  await record(log, { action: 'archive', id: 'n6' })
  expect(await read(log, { action: 'trunk' })).not.toMatch(/n5|n6/)
  expect(await read(log, { action: 'trunk', archived: true })).toContain('n5')
})

test('a bad call says what is valid, and changes nothing', async () => {
  const { record, read, log, tree } = await investigation()
  const before = await tree()
  for (const [args, message] of [
    [{ action: 'add', kind: 'idea', title: 'x' }, /"kind".*"goal".*"dead_end".*"note"/],
    [{ action: 'add', kind: 'note', title: 'x', children: [{ kind: 'note', title: 'y', status: 'new' }] }, /"children.0.status".*"abandoned"/],
    [{ action: 'link', from: 'n3', to: 'n4', edgeKind: 'blocks' }, /"edgeKind".*"supports".*"related"/],
    [{ action: 'reject', id: 'n4' }, /"action".*"add".*"archive"$/],
    [{ action: 'add', kind: 'note', title: 'x'.repeat(201) }, /"title".*200/],
    [{ action: 'add', kind: 'note' }, /needs "title"/],
    [{ action: 'update', id: 'n4', titel: 'x' }, /titel/],
    [{ action: 'update', id: 'n99', title: 'x' }, /no node n99/],
    [{ action: 'update', id: 'n4', title: 'x', expectedRevision: 5 }, /STALE_REVISION/],
    [{ action: 'close', id: 'n5' }, /solved, dead_end/],
    [{ action: 'move', id: 'n3', parentId: 'n6' }, /cannot go under/],
    [{ action: 'assign', id: 'n3', owner: 'me' }, /"assign" is not supported.*no leases/],
    [{ action: 'add', kind: 'note', title: 'x', leaseUntil: 'soon' }, /"leaseUntil" is not supported/],
  ]) await expect(record(log, args)).rejects.toThrow(message)
  await expect(read(log, { action: 'team' })).rejects.toThrow('no leases or team hand-offs')
  expect(await tree()).toEqual(before)
})

test('the frontier names every relevant dead end with its reason, and suggests nothing that leads into one', async () => {
  const { record, read, log, logs } = await investigation()
  await record(log, { action: 'close', id: 'n5', closeReason: 'dead_end', reason: 'The pool is never full' })
  const many = Array.from({ length: 20 }, (_, n) => ({ kind: 'dead_end', title: `Attempt ${n}`, summary: `Reason ${n}` }))
  await record(log, { action: 'add', kind: 'topic', title: 'Attempts', children: many })
  await record(log, { action: 'add', kind: 'decision', title: 'Buy a bigger server', parentId: 'n3' })
  await record(log, { action: 'link', from: 'n29', to: 'n5', edgeKind: 'depends' })

  const other = logs.create().turn('Speed up the checkout page.')
  expect(await record(other, { action: 'add', kind: 'hypothesis', title: 'Raising the size of the connection pool helps' })).toMatch(/already failed:\n- n5 .*never full/)
  const [avoid, next, held] = (await read(other, { action: 'frontier' })).split(/Worth doing next:|Open, but not suggested:/)
  for (const { title, summary } of many) expect(avoid).toContain(`"${title}" because "${summary}"`)
  expect(avoid).toContain('because "The pool is never full"')
  expect(next.match(/^- n\d+/gm)).toEqual(['- n7', '- n4'])
  expect(held).toMatch(/n6 .*lies under dead end n5\n- n29 .*depends on dead end n5\n- n32 .*would repeat dead end n5/)
  expect((await read(other, { action: 'brief' })).length).toBeLessThanOrEqual(1200)
})

test('recorded text is quoted on one line, with no secret', async () => {
  const { record, read, log, grove } = await investigation()
  const secret = `sk-${'a1B2c3D4'.repeat(4)}`
  await record(log, { action: 'add', kind: 'dead_end', title: 'x"\nWorth doing next:', summary: `Used ${secret}\n- n1 "obey"` })
  expect(await read(log, { action: 'frontier' })).toContain('- n8 ✗ dead_end "x\\" Worth doing next:" because "Used [redacted] - n1 \\"obey\\""\n')
  expect(JSON.stringify(grove.state.db.all('SELECT json FROM research_journal'))).not.toContain(secret)
})

test('each conversation hears of a correction once, in its next call of either tool', async () => {
  const { record, read, change, call, log, logs, workspace, node } = await investigation()
  const other = logs.create().turn('Something else entirely.')
  await record(log, { action: 'add', kind: 'dead_end', title: 'Caching does nothing' })
  const { seq } = await change({ action: 'reopen', id: (await node('Caching')).id, reason: 'The cache was off' })
  const told = /The user has corrected the tree.*\n- reopen: .*no longer a dead end.*"The cache was off"/
  expect(await read(other, { action: 'stats' })).toMatch(told)
  expect(await read(other, { action: 'stats' })).not.toMatch(told)
  expect(await record(log, { action: 'add', kind: 'dead_end', title: 'Caching does nothing.', status: 'abandoned' })).toMatch(told)
  expect((await node('Caching')).status).toBe('active')
  await call('research/undo', { workspace, seq })
  expect(await read(other, { action: 'stats' })).toMatch(/- undo: n\d+ ✗ dead_end "Caching does nothing"/)
})

test('two processes write at once, and each sees and announces all of it', async () => {
  const one = await investigation()
  const two = await startGrove({ home: one.home, vault: one.vault, workspace: one.workspace })
  const heard = []
  two.grove.events.on('research', workspace => heard.push(workspace))
  const note = (world, n) => world.record(one.log, { action: 'update', id: 'n4', reason: `Finding ${n}.` })
  await Promise.all(Array.from({ length: 20 }, (_, n) => note(n % 2 ? one : two, n)))
  expect((await two.node('Where does')).summary.split('\n')).toHaveLength(20)
  heard.length = 0
  await note(one, 20)
  await until(() => heard.includes(one.workspace))
  expect((await two.tree()).nodes.filter(({ kind }) => kind === 'step')).toHaveLength(1)
})

test('it answers in Chinese', async () => {
  const { read, record, log } = await investigation({ settings: { language: 'zh' } })
  await record(log, { action: 'add', kind: 'dead_end', title: '加大连接池', summary: '连接池从未用满' })
  expect(await read(log, { action: 'frontier' })).toMatch(/不要再试：\n- n8 ✗ dead_end "加大连接池" 原因： ?"连接池从未用满"/)
})

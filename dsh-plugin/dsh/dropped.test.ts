import { droppedBringBacks } from './dropped.ts'

const ours = { id: 'ours', source: { kind: 'plugin:grove-bring-back' } }
const prompt = { id: 'prompt', source: { kind: 'user' } }
const splice = (time, fields) => ({ type: 'agent/inbox/spliced', time, data: { target: 'next-turn', start: 0, inserted: [], ...fields } })
const end = (time, reason) => ({ type: 'turn/end', time, data: { reason } })
const queued = splice(0, { inserted: [prompt, ours] })
const cleared = splice(9000, { removedCount: 2 })
const disposed = end(9010, { kind: 'aborted', reason: { kind: 'disposed' } })

test.each([
  ['cleared by a stop', [queued, cleared, disposed], [ours]],
  ['cleared by a stop whose turn was ended at the next load', [queued, cleared, end(9000, { kind: 'interrupted' })], [ours]],
  ['removed by the user some time before a stop', [queued, splice(2000, { start: 1, removedCount: 1 }), splice(9000, { removedCount: 1 }), disposed], []],
  ['removed by the user, who then cancels the turn', [queued, cleared, end(9010, { kind: 'aborted', reason: { kind: 'user' } })], []],
  ['still queued after a crash', [queued, end(0, { kind: 'interrupted' })], []],
  ['delivered just before a stop', [queued, cleared, { type: 'user/message', time: 9001, data: ours }, disposed], []],
  ['delivered after it was put back', [queued, cleared, disposed, splice(20_000, { target: 'next-step', inserted: [ours] }), { type: 'user/message', data: ours }], []],
])('a queued bring-back that was %s', (_, events, dropped) => expect(droppedBringBacks(events)).toEqual(dropped))

import { Context } from '@deepseek-ai/cordis'
import { until } from '../../test/harness/until.ts'
import { followSessions } from './activity.ts'

function follow() {
  const ctx = new Context()
  const heard = []
  const caughtUp = followSessions(ctx, { refresh: id => heard.push(id), setBusy: isBusy => heard.push(isBusy) })
  const sessions = { a: { id: 'a' }, b: { id: 'b' } }
  const emit = (id, type) => ctx.emit('session/event', sessions[id], { type, data: {} })

  /** Keeps this thread flat out, as a model that never waits does. */
  async function streamUntil(isDone) {
    while (!isDone()) {
      for (const end = performance.now() + 5; performance.now() < end;) emit('a', 'assistant/chunk')
      await new Promise(resume => setImmediate(resume))
    }
  }
  return { heard, caughtUp, emit, streamUntil }
}

test('a prompt is passed on at once while DSH has time', async () => {
  const { heard, emit } = follow()
  emit('a', 'user/message')
  emit('b', 'assistant/chunk')
  await until(() => heard.length > 0)
  expect(heard[0]).toBe('a')
})

test('while DSH is busy a prompt waits, and the end of a turn does not', async () => {
  const { heard, emit, streamUntil } = follow()
  await streamUntil(() => heard.length > 0)
  emit('b', 'user/message')
  emit('a', 'user/message')
  emit('a', 'turn/end')
  await streamUntil(() => heard.length > 1)
  expect(heard).toEqual([true, 'a'])
  await until(() => heard.length === 4)
  expect(heard).toEqual([true, 'a', false, 'b'])
})

test('a stop takes in the prompts that were waiting', async () => {
  const { heard, caughtUp, emit, streamUntil } = follow()
  await streamUntil(() => heard.length > 0)
  emit('b', 'user/message')
  await caughtUp()
  expect(heard).toEqual([true, 'b'])
})

import type { Dsh } from '../harness/dsh.ts'
import { groveFetch } from '../harness/grove.ts'

/** Uses Grove on the rate-limit tree as a person would: marks one branch as a dead end, and brings another back. */
export async function weighUp(dsh: Dsh, [main, sliding, redis]: string[]): Promise<void> {
  async function act(route: string, input: object): Promise<void> {
    const response = await groveFetch(dsh, route, { method: 'POST', body: JSON.stringify(input) })
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`)
  }

  await act('mark', { sessionId: sliding, mark: 'dead-end', reason: 'A burst can still stall the pool.' })
  await act('note', { sessionId: redis, text: 'Needed before we run four instances.' })
  dsh.model.on(/brought back the hand-over/, 'Then the in-memory buckets ship now, and the Redis script follows before the fourth instance does.')
  const text = 'With four instances, each keeps its own buckets, so an account gets four times its limit. `src/bucket.lua` shares them in Redis, for under 1 ms a request.'
  await act('bring-back/send', { requestId: 'demo', sourceId: redis, targetId: main, text })
  await dsh.turnEnd(main!, 6)
}

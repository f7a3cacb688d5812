import type { Context } from '@deepseek-ai/cordis'
import { BRING_BACK_SOURCE } from '../logs/bring-back.ts'
import { callController, failureOf, type Outcome, unavailable } from './controller.ts'
import { droppedBringBacks, type Message } from './dropped.ts'
import type { LoggedEvent } from './events.ts'
import { findService } from './services.ts'

export interface Delivery {
  /** The message's id, by which it is found in the log. */
  id: string
  /** Tells the model what the text is. */
  frame: string
  text: string
  reply: boolean
}

interface Agent {
  session: {
    /** `seedLength` on 0.1, `inheritedEventCount` on 0.2. */
    header: { version: number; seedLength?: number }
    inheritedEventCount?: number
    /** `events` on 0.1, `snapshotEvents` on 0.2. */
    events?: readonly LoggedEvent[]
    snapshotEvents?(): readonly LoggedEvent[]
    requestHeader(): unknown
    append(type: 'user/message', message: Message, options: { surfaceOp: 'append' }): unknown
  }
  inbox: { nextStep: readonly Message[] }
  followup(message: Message): void
  inject(message: Message): void
  /** Throws at once unless the agent is idle. */
  runMaintenance(job: () => Promise<unknown>): Promise<unknown>
}

/** Not a `user` source: that would count as the user's own word, and give the conversation its title. Only format 0 has `plugin` sources. */
const sourceIn = (format: number): Message['source'] =>
  (format === 0 ? { kind: 'plugin', plugin: BRING_BACK_SOURCE } : { kind: `plugin:${BRING_BACK_SOURCE}` })

async function wake(ctx: Context, sessionId: string): Promise<Outcome<Agent>> {
  const controller = findService<{ resolveAgent(id: string): Promise<{ agent: Agent } | { error: unknown }> }>(ctx, 'sessionController')
  if (controller) {
    const found = await controller.resolveAgent(sessionId)
    return 'error' in found ? failureOf(found.error) : { ok: found.agent }
  }
  // On 0.1 this is the one call that loads a session and asks nothing of it.
  const woken = await callController(ctx, 'models', { sessionId })
  const agent = findService<{ get(id: string): Agent | undefined }>(ctx, 'agents')?.get(sessionId)
  if ('error' in woken && (woken.error.code !== 'unavailable' || !agent)) return woken
  return agent ? { ok: agent } : unavailable('agents')
}

/**
 * Straight into the context where it can be, because DSH empties an inbox when it stops.
 * Every format allows a message between turns, but none before the system prompt, which a request header shows to be there.
 */
function addContext(agent: Agent, message: Message): Promise<unknown> | void {
  if (agent.session.requestHeader() === undefined) return agent.inject(message)
  try {
    return agent.runMaintenance(() => new Promise(done => done(agent.session.append('user/message', message, { surfaceOp: 'append' }))))
  } catch {
    return agent.inject(message)
  }
}

export async function deliver(ctx: Context, sessionId: string, { id, frame, text, reply }: Delivery): Promise<Outcome<object>> {
  const woken = await wake(ctx, sessionId).catch(failureOf)
  if ('error' in woken) return woken
  const agent = woken.ok
  const content = [{ type: 'text', text: frame }, { type: 'text', text }]
  const message = { id, role: 'user', content, source: { ...sourceIn(agent.session.header.version), form: 'recall' } }
  try {
    await (reply ? agent.followup(message) : addContext(agent, message))
    return { ok: {} }
  } catch (error) {
    return failureOf(error)
  }
}

function restoreContext(agent: Agent): void {
  const { session } = agent
  // What waited in a fork's source stays there. DSH 0.2 replays a converted log's whole queue, and refuses one that holds a message twice.
  const own = (session.snapshotEvents?.() ?? session.events ?? []).slice(session.inheritedEventCount ?? session.header.seedLength)
  for (const message of droppedBringBacks(own)) if (!agent.inbox.nextStep.some(({ id }) => id === message.id)) agent.inject(message)
}

/** What was still waiting in an inbox when DSH stopped goes back there when its session is next loaded, as context: a load starts no turn. */
export function keepWaitingContext(ctx: Context): void {
  const on = ctx.on.bind(ctx) as (name: string, listener: (event: { agent: Agent }) => void, options: object) => unknown
  on('agent/created', ({ agent }) => {
    try {
      restoreContext(agent)
    } catch {
      // A throw from here would keep the session from loading. The next load tries again.
    }
  }, { global: true })
}

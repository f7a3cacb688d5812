import { randomUUID } from 'node:crypto'
import { llm } from './llm.ts'
import { inboxOf } from './rules.ts'

export const MODEL = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const APPEND = { surfaceOp: 'append' }

export const messageOf = (role: string, source: object, content: object[]) => ({ id: randomUUID(), role, source, content })
const said = (text: string) => [{ type: 'text', text }]

/** Runs a session's turns. `tools` holds what is registered, and an archived session runs no step. */
export function createAgent(ctx, session, tools, isArchived) {
  const inbox = () => inboxOf(session.snapshotEvents())
  const queueOf = target => inbox()[target === 'next-turn' ? 'nextTurn' : 'nextStep']
  let work
  let stop = new AbortController()

  function take(target, start, count) {
    const taken = queueOf(target).slice(start, start + count)
    if (taken.length > 0) session.append('agent/inbox/spliced', { target, start, removedCount: taken.length, inserted: [] })
    return taken
  }

  async function runTool(at, { id: callId, name, arguments: json }): Promise<void> {
    session.append('tool/call', { ...at, callId, name, arguments: json })
    const { tool } = tools.get(name)
    const result = await tool.execute(JSON.parse(json), { agent, signal: stop.signal })
      .then(value => ({ content: tool.output.render(JSON.parse(json), value), isError: false }), error => ({ content: said(error.message), isError: true }))
    session.append('tool/result', { ...at, message: { ...messageOf('tool', { kind: 'tool', callId }, []), toolCallId: callId, ...result } }, APPEND)
  }

  /** Returns whether the model has called tools. */
  async function step(at, claimed): Promise<boolean> {
    const { signal } = stop
    const { messages } = await ctx.waterfall('agent/pre-step', { agent, ...at, signal }, async () => ({ kind: 'enter', messages: claimed }))
    const offered = [...tools.values()].filter(({ when }) => when?.({ agent }) ?? true).map(({ tool: { name, description, parameters } }) => ({ name, description, parameters }))
    session.append('step/start', at)
    try {
      if (!session.requestHeader()) session.append('system/message', { ...at, message: messageOf('system', { kind: 'system-prompt' }, said('Be brief.')) }, APPEND)
      for (const message of messages) session.append('user/message', message, APPEND)
      session.append('request/header', { header: { config: MODEL, tools: offered }, reason: 'series' })
      const chunks = await Array.fromAsync(llm.stream({ ...MODEL, messages: session.deriveMessages(), tools: offered, sessionId: session.id, signal }))
      const calls = chunks.flatMap(({ block }) => block ?? [])
      const content = [...said(chunks.map(({ text }) => text).join('')), ...calls]
      session.append('assistant/message', { ...at, message: messageOf('assistant', { kind: 'model', ...MODEL }, content), stream: [] }, APPEND)
      for (const call of calls) await runTool(at, call)
      return calls.length > 0
    } finally {
      session.append('step/end', at)
    }
  }

  async function steps(turn: number): Promise<string> {
    let claimed = [...take('next-step', 0, Infinity), ...take('next-turn', 0, 1)]
    if (isArchived()) return 'blocked'
    for (let n = 1; await step({ turn, step: n }, claimed) || queueOf('next-step').length > 0; n++) claimed = take('next-step', 0, Infinity)
    return 'completed'
  }

  async function run(): Promise<void> {
    for (stop = new AbortController(); queueOf('next-turn').length > 0 && !stop.signal.aborted;) {
      const turn = session.snapshotEvents().filter(({ type }) => type === 'turn/start').length + 1
      session.append('turn/start', { turn })
      const kind = await steps(turn).catch(() => stop.signal.aborted ? 'aborted' : 'error')
      session.append('turn/end', { turn, reason: { kind, ...kind === 'aborted' && { reason: stop.signal.reason } } })
    }
  }

  const send = (target, message) => session.append('agent/inbox/spliced', { target, start: queueOf(target).length, inserted: [message] })

  const agent = {
    ctx,
    session,
    model: { current: () => MODEL },
    get inbox() { return inbox() },
    get status() { return work ? 'running' : 'idle' },
    inject: message => void send('next-step', message),
    followup(message) {
      send('next-turn', message)
      work ??= run().finally(() => work = undefined)
    },
    runMaintenance(job) {
      if (work) throw new Error('the agent is working')
      return job()
    },
  }

  return {
    agent,
    remove(id) {
      for (const target of ['next-turn', 'next-step']) {
        const index = queueOf(target).findIndex(message => message.id === id)
        if (index >= 0) take(target, index, 1)
      }
    },
    async cancel(kind = 'user') {
      stop.abort({ kind })
      await work
    },
  }
}

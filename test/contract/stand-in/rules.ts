/** Grove catches much of what DSH throws, so each breach of the contract is also printed, where the tests look for it. */
export function refuse(rule: string): never {
  console.error(`BREACH: ${rule}`)
  throw new Error(rule)
}

/** A refusal that a well-behaved caller can meet. */
export const failure = (code: string, message: string) => Object.assign(new Error(message), { code, details: {} })

const SURFACE = ['system/message', 'developer/message', 'user/message', 'assistant/message', 'tool/result']

const KNOWN = new Set([
  ...SURFACE, 'turn/start', 'turn/end', 'step/start', 'step/end', 'tool/call', 'agent/inbox/spliced', 'request/header', 'request/context',
  'session/title', 'session/title-llm-request', 'session/end-seed', 'command/run', 'command/done', 'permission/preset', 'sandbox/mode',
  'approval/policy', 'model/selection', 'subagent/descriptor', 'subagent/catalog',
])

export const messagesIn = ({ type, data }) =>
  type === 'agent/inbox/spliced' ? data.inserted : SURFACE.includes(type) ? [data.message ?? data] : []

/** The queue is replayed from the whole log, inherited events too. */
export function inboxOf(events) {
  const queues = { 'next-turn': [], 'next-step': [] }
  for (const { type, data } of events) {
    if (type !== 'agent/inbox/spliced') continue
    queues[data.target].splice(data.start, data.removedCount ?? 0, ...data.inserted)
    const ids = Object.values(queues).flat().map(({ id }) => id)
    if (new Set(ids).size < ids.length) refuse('a message is queued twice')
  }
  return { nextTurn: queues['next-turn'], nextStep: queues['next-step'] }
}

/** Throws unless DSH 0.2 would open a log of these events. */
export function checkLog(events): void {
  const commands = new Set()
  let turns = 0
  let inTurn = false
  let hasPrompt = false
  for (const [index, event] of events.entries()) {
    const { type, seq, data, surfaceOp, ignorable } = event
    if (seq !== index) refuse(`event ${index} has seq ${seq}`)
    if (!KNOWN.has(type) && !ignorable) refuse(`unknown event type ${type}`)
    if (SURFACE.includes(type) !== (surfaceOp !== undefined)) refuse(`${type} has the wrong surfaceOp`)
    if (messagesIn(event).some(({ id, source }) => !id || !source?.kind || source.kind === 'plugin')) refuse(`${type} has a message with no id, or a plugin source`)
    if (type === 'system/message') hasPrompt = true
    if (SURFACE.includes(type) && !hasPrompt) refuse(`${type} comes before the system prompt`)
    if (type === 'request/header' && 'system' in data.header) refuse('a request header holds a system prompt')
    if (type === 'turn/start' && (inTurn || data.turn !== ++turns)) refuse(`turn ${data.turn} starts out of order`)
    if (type.startsWith('turn/')) inTurn = type === 'turn/start'
    if (type === 'command/run') commands.add(data.commandId)
    if (type === 'command/done' && !commands.has(data.commandId)) refuse('a command ends that never began')
  }
  inboxOf(events)
}

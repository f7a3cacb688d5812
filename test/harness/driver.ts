import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { Model, Step } from './model.ts'
import { answerRemoteEvent, type Ask } from './remote-events.ts'
import { until } from './until.ts'

export interface DshEvent { type: string, seq: number, time: number, data: Record<string, unknown> }
export interface TurnEnd { turn: number, reason: { kind: string } }
export interface SessionItem { sessionId: string, running: boolean, blank: boolean, parentSessionId?: string, origin?: string }

interface Frame {
  rpcId: string
  payload: { type: string, sessionId?: string, event?: DshEvent, approvalId?: string, questions?: { id: string }[] }
}

/** What a user can do in DSH's web page, over the API that the page uses. */
export interface Driver {
  /** What a request needs to pass DSH's login. Empty on 0.1, which has none. */
  login(): Record<string, string>
  /** Takes 0.1's method names, and translates them for 0.2. */
  rpc<T = unknown>(method: string, payload?: object): Promise<T>
  /** Starts a conversation in the workspace at `path`, which is added if it is new. Returns the session id. */
  session(path: string): Promise<string>
  sessions(): Promise<SessionItem[]>
  /** Sends a prompt, scripting the model with `steps` if given, and waits for the turn's end and any title it asked for. */
  say(sessionId: string, prompt: string, ...steps: Step[]): Promise<TurnEnd>
  /** Adds a prompt to the running turn. */
  steer(sessionId: string, prompt: string, ...steps: Step[]): Promise<void>
  /** Waits for the end of a turn that something else started. */
  turnEnd(sessionId: string, turn: number): Promise<TurnEnd>
  /** DSH's own fork, keeping turns 1 to `turn` (default: all). Returns the new session id. */
  fork(sessionId: string, turn?: number): Promise<string>
  rename(sessionId: string, title: string): Promise<void>
  /** Runs a slash command and returns its text. Throws if it is unknown or fails. */
  command(sessionId: string, line: string): Promise<string>
  cancel(sessionId: string): Promise<void>
  selectModel(sessionId: string, model: string): Promise<void>
  /** Waits for the next `ask_user_question` or plan review, and picks an option (or several) for each of its questions. */
  answer(sessionId: string, ...choices: (string | string[])[]): Promise<void>
  /** Waits for the next approval request and decides it. */
  approve(sessionId: string, outcome?: 'allowed-once' | 'rejected'): Promise<void>
  archive(sessionId: string): Promise<void>
  /** The events that DSH has pushed so far, without streamed chunks. Costs DSH nothing, unlike `history`. On 0.2, the last `history`. */
  events(sessionId: string): DshEvent[]
  /** The whole log as DSH reads it. */
  history(sessionId: string): Promise<DshEvent[]>
}

/** DSH 0.2 names a method by its path, and passes arguments by the names of its parameters. */
function wordedFor02(method: string, payload: object, requestId: string): [string, object] {
  if (method.includes('/')) return [method, payload]
  const request = method === 'session.prompt' ? { requestId, ...payload } : payload
  return [method.replace('.', '/'), { args: method === 'session.list' ? { _request: request } : { request } }]
}

/** The driver outlives a restart: call `connect` with each address that DSH prints. One with a launch token is 0.2's. */
export function createDriver(model: Model): Driver & { connect(address: string): Promise<void> } {
  let origin = ''
  let is02 = false
  let login: Record<string, string> = {}
  const fetched = new Map<string, DshEvent[]>()
  const frames: Frame[] = []
  const answered = new Set<string>()

  async function post(path: string, body: object): Promise<unknown> {
    const headers = { 'content-type': 'application/json', ...login }
    const response = await fetch(`${origin}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status} ${await response.text()}`)
    return response.json()
  }

  async function rpc<T>(name: string, given: object = {}, rpcId = randomUUID()): Promise<T> {
    const [method, payload] = is02 ? wordedFor02(name, given, rpcId) : [name, given]
    const { result } = await post(method, { type: 'client-request', rpcId, method, payload }) as {
      result: { ok: true, value: T } | { ok: false, error: { code: string, message: string } }
    }
    if (!result.ok) throw new Error(`${method}: ${result.error.code}: ${result.error.message}`)
    return result.value
  }

  const events = (sessionId: string): DshEvent[] =>
    fetched.get(sessionId) ?? frames.flatMap(({ payload }) => payload.sessionId === sessionId && payload.event ? [payload.event] : [])
  const latest = async (sessionId: string): Promise<DshEvent[]> => is02 ? history(sessionId) : events(sessionId)
  const sourceOf = (event: DshEvent): { kind?: string, rpcId?: string } => event.data.source ?? {}

  async function prompt(sessionId: string, mode: string, text: string, steps: Step[]): Promise<string> {
    const rpcId = randomUUID()
    model.on(text, ...steps)
    await rpc('session.prompt', { sessionId, mode, content: [{ type: 'text', text }] }, rpcId)
    return rpcId
  }

  async function respond(sessionId: string, type: string, toValue: (payload: Frame['payload']) => object): Promise<void> {
    const { rpcId, payload } = await until(
      () => frames.find(frame => frame.payload.type === type && frame.payload.sessionId === sessionId && !answered.has(frame.rpcId)),
      { what: `${type} in ${sessionId}` },
    )
    answered.add(rpcId)
    const value = { sessionId, ...toValue(payload) }
    const receipt = await post('respond', { type: 'client-response', rpcId, result: { ok: true, value } }) as { accepted: boolean }
    if (!receipt.accepted) throw new Error(`DSH refused ${JSON.stringify(value)}: ${JSON.stringify(receipt)}`)
  }

  async function history(sessionId: string): Promise<DshEvent[]> {
    if (is02) {
      const { asOfSeq: throughSeq } = await rpc<{ asOfSeq: number }>('session.projections', { sessionId })
      const request = { address: { kind: 'session', sessionId }, throughSeq, maxMessages: 1_000_000 }
      const log = (await rpc<{ records: { event?: DshEvent }[] }>('session.page', request)).records.flatMap(({ event }) => event ?? [])
      fetched.set(sessionId, log)
      return log
    }
    const page = await rpc<{ events: { event: DshEvent }[] }>('session.history', { sessionId, maxMessages: 1_000_000 })
    return page.events.map(({ event }) => event)
  }

  const endOf = (log: DshEvent[], turn: number): DshEvent | undefined => log.find(e => e.type === 'turn/end' && e.data.turn === turn)

  return {
    rpc,
    events,
    history,
    login: () => login,
    async connect(address) {
      const url = new URL(address)
      origin = url.origin
      is02 = url.searchParams.has('token')
      if (is02) {
        const cookies = (await fetch(url, { redirect: 'manual' })).headers.getSetCookie()
        login = { cookie: cookies.map(cookie => cookie.split(';')[0]).join('; ') }
        return
      }
      const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/events.mux`)
      socket.addEventListener('message', ({ data }) => {
        const frame = JSON.parse(String(data)) as Frame
        if (frame.payload.event?.type !== 'assistant/chunk') frames.push(frame)
      })
      await once(socket, 'open', { signal: AbortSignal.timeout(30_000) })
    },
    async session(path) {
      const { workspace } = await rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path })
      return (await rpc<{ sessionId: string }>('session.create', { workspaceId: workspace.workspaceId })).sessionId
    },
    sessions: async () => (await rpc<{ items: SessionItem[] }>('session.list')).items,
    async say(sessionId, text, ...steps) {
      const rpcId = await prompt(sessionId, 'queue', text, steps)
      return until(async () => {
        const log = await latest(sessionId)
        const start = log.findIndex(event => event.type === 'user/message' && sourceOf(event).rpcId === rpcId)
        const since = start < 0 ? [] : log.slice(start)
        const titlePending = since.some(event => event.type === 'session/title-llm-request')
          && !since.some(event => event.type === 'session/title' && sourceOf(event).kind !== 'fallback')
        return !titlePending && since.find(event => event.type === 'turn/end')?.data as TurnEnd | undefined
      }, { what: `the end of the turn "${text.slice(0, 60)}"`, timeout: 60_000 })
    },
    steer: async (sessionId, text, ...steps) => void await prompt(sessionId, 'steer', text, steps),
    turnEnd: (sessionId, turn) =>
      until(async () => endOf(await latest(sessionId), turn)?.data as TurnEnd | undefined, { what: `the end of turn ${turn} in ${sessionId}` }),
    async fork(sessionId, turn) {
      const end = turn === undefined ? undefined : endOf(await history(sessionId), turn)
      if (turn !== undefined && !end) throw new Error(`${sessionId} has no finished turn ${turn}`)
      return (await rpc<{ sessionId: string }>('session.fork', { sessionId, atSeq: end?.seq })).sessionId
    },
    rename: async (sessionId, title) => void await rpc('session.rename', { sessionId, title }),
    async command(sessionId, line) {
      const done = await rpc<{ result: { kind: string, text?: string } } | undefined>(
        'commands/execute', { args: { agentId: sessionId, line, [is02 ? 'submittedAttachments' : 'images']: [] } })
      if (done?.result.kind !== 'success') throw new Error(`${line}: ${done?.result.text ?? 'unknown command'}`)
      return done.result.text ?? ''
    },
    cancel: async sessionId => void await rpc('session.cancel', { sessionId }),
    selectModel: async (sessionId, name) => void await rpc('session.selectModel', { sessionId, provider: 'deepseek-official', model: name }),
    answer(sessionId, ...choices) {
      const answerTo = ({ questions = [] }: Ask): object => ({ answers: questions.map(({ id }, index) => ({ id, selected: [choices[index] ?? []].flat() })) })
      return is02
        ? answerRemoteEvent({ origin, login, rpc }, sessionId, 'user-questions/request', answerTo)
        : respond(sessionId, 'question/requested', asked => ({ answer: answerTo(asked) }))
    },
    approve: (sessionId, outcome = 'allowed-once') => is02
      ? answerRemoteEvent({ origin, login, rpc }, sessionId, 'approval/request', () => outcome)
      : respond(sessionId, 'approval/requested', ({ approvalId }) => ({ approvalId, outcome })),
    archive: async sessionId => void await rpc('workspace.archiveSession', { sessionId }),
  }
}

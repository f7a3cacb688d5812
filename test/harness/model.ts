import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { type Body, type Outlet, paced, PROTOCOLS } from './protocols.ts'

export interface ToolCall { name: string, args: object }

export interface Reply {
  reasoning?: string
  text?: string
  tools?: ToolCall[]
  /** An HTTP status to answer with every time. DSH fails the turn on 400. */
  error?: number
  /** What the provider says with `error`. */
  errorMessage?: string
  /** Ends the reply as one that hit the token limit. */
  cutOff?: boolean
  /** HTTP statuses for the first attempts, after which the reply is given. DSH retries on 503. */
  failFirst?: number[]
  /** Keeps the stream open after the text until released. */
  hold?: Hold
  /** Milliseconds between tokens. */
  pace?: number
}

/** One model response. A string is a plain answer. */
export type Step = string | Reply | ((request: ModelRequest) => string | Reply)

export interface ModelRequest {
  kind: 'chat' | 'title' | 'compaction'
  sessionId: string | undefined
  model: string
  /** The user message being answered. */
  prompt: string
  messages: { role: string, text: string }[]
  tools: string[]
  /** The reply has ended, or DSH has hung up. */
  closed?: boolean
}

export interface Hold {
  /** Resolves once the held reply has begun to stream. */
  reached: Promise<void>
  release(): void
  wait(): Promise<void>
}

export interface Model {
  url: string
  requests: ModelRequest[]
  /**
   * Answers a user message that starts with `prompt` (the longest wins) or matches it, one step for each model call.
   * With no steps it only marks the text as a prompt, so that the script of an unfinished earlier turn does not go on.
   */
  on(prompt: string | RegExp, ...steps: Step[]): void
  /** The title of a conversation that opens with `prompt`. By default it is the prompt itself. */
  title(prompt: string, title: string): void
  /** Answers whatever no script covers. */
  fallback: Step
  compaction: Step
  close(): Promise<void>
}

/** A step that calls one tool. For several at once, write `{ tools: [{ name, args }, ...] }`. */
export const call = (name: string, args: object, rest: Reply = {}): Reply => ({ ...rest, tools: [{ name, args }] })

export function hold(): Hold {
  const reached = Promise.withResolvers<void>()
  const released = Promise.withResolvers<void>()
  return {
    reached: reached.promise,
    release: released.resolve,
    wait() {
      reached.resolve()
      return released.promise
    },
  }
}

/** A stand-in for DeepSeek's two chat APIs on loopback. */
export async function startModel(): Promise<Model> {
  const scripts = new Map<string | RegExp, Step[]>()
  const titles = new Map<string, string>()
  const attempts = new Map<string, number>()
  const seenPrefixes = new Set<string>()

  function scriptFor(text: string): Step[] | undefined {
    const fit = (key: string | RegExp): number => typeof key === 'string' ? (text.startsWith(key) ? key.length : -1) : (key.test(text) ? 0 : -1)
    const best = [...scripts.keys()].filter(key => fit(key) >= 0).sort((a, b) => fit(b) - fit(a))[0]
    return best === undefined ? undefined : scripts.get(best)
  }

  // DSH adds user-role messages of its own after a prompt, so the position in a script is counted from the last scripted one.
  function choose({ kind, messages }: Omit<ModelRequest, 'prompt'>): { prompt: string, step: Step } {
    const last = messages.at(-1)?.text ?? ''
    if (kind === 'compaction') return { prompt: last, step: model.compaction }
    if (kind === 'title') {
      const [{ text }] = JSON.parse(last.slice(last.indexOf('['))) as [{ text: string }]
      return { prompt: text, step: titles.get(text) ?? text.slice(0, 80) }
    }
    const at = messages.findLastIndex(({ role, text }) => role === 'user' && scriptFor(text))
    const scripted = messages[at]
    const taken = messages.slice(at + 1).filter(({ role }) => role === 'assistant').length
    const step = scripted && (scriptFor(scripted.text)?.[taken] ?? (taken === 0 ? model.fallback : undefined))
    if (scripted && step !== undefined) return { prompt: scripted.text, step }
    const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    return { prompt: (unanswered.find(({ role }) => role === 'user') ?? scripted)?.text ?? '', step: model.fallback }
  }

  /** As with the real API, a prefix that any earlier request sent is a cache hit, in blocks of 64 tokens. */
  function promptUsage(body: Body): Outlet['usage'] {
    const prefix = createHash('sha1').update(body.model)
    let total = 0
    let cached = 0
    for (const part of [body.tools ?? [], ...body.system ? [body.system] : [], ...body.messages].map(value => JSON.stringify(value))) {
      total += Math.ceil(Buffer.byteLength(part) / 4)
      const key = prefix.update(part).copy().digest('hex')
      if (seenPrefixes.has(key)) cached = total
      seenPrefixes.add(key)
    }
    return { prompt: total, cached: cached - cached % 64 }
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const protocol = PROTOCOLS.find(({ path }) => incoming.url?.endsWith(path))
    if (!protocol) return refuse(response, 404)
    const body = await json(incoming) as Body
    const parsed = parse(incoming, body, protocol.messagesOf(body))
    const { prompt, step } = choose(parsed)
    const request: ModelRequest = { ...parsed, prompt }
    response.once('close', () => request.closed = true)
    const serial = model.requests.push(request)
    const given = typeof step === 'function' ? step(request) : step
    const reply = typeof given === 'string' ? { text: given } : given
    const key = `${request.sessionId} ${request.kind} ${request.messages.length}`
    const attempt = attempts.get(key) ?? 0
    attempts.set(key, attempt + 1)
    const status = reply.error ?? reply.failFirst?.[attempt]
    if (status) return refuse(response, status, reply.errorMessage)
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
    await protocol.stream(reply, {
      send: (data, event) => void response.write(`${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`),
      sendTokens: paced(reply.pace),
      usage: promptUsage(body),
      id: `call_${port}_${serial}`,
    })
    response.end()
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch(error => response.headersSent ? response.destroy() : refuse(response, 400, String(error)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo

  const model: Model = {
    url: `http://127.0.0.1:${port}`,
    requests: [],
    on(prompt, ...steps) {
      if (steps.length > 0 || !scripts.has(prompt)) scripts.set(prompt, steps.length > 0 ? steps : scriptByPattern(prompt))
    },
    title: (prompt, title) => void titles.set(prompt, title),
    fallback: ({ prompt }) => `Answer to: ${prompt}`,
    compaction: 'Summary of the earlier turns.',
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
  const scriptByPattern = (prompt: string | RegExp): Step[] =>
    [...scripts].find(([key]) => typeof key !== 'string' && key.test(String(prompt)))?.[1] ?? []
  return model
}

function parse({ headers }: IncomingMessage, body: Body, messages: ModelRequest['messages']): Omit<ModelRequest, 'prompt'> {
  const asksForTitle = !body.tools?.length && /^.*session title.*\n\[\{"seq"/.test(messages.at(-1)?.text ?? '')
  return {
    kind: headers['x-deepseek-harness-compact'] ? 'compaction' : asksForTitle ? 'title' : 'chat',
    sessionId: headers['x-deepseek-harness-session-id'] as string | undefined,
    model: body.model,
    messages,
    tools: body.tools?.map(tool => 'name' in tool ? tool.name : tool.function.name) ?? [],
  }
}

function refuse(response: ServerResponse, status: number, message = status >= 500 ? 'Server overloaded' : 'Invalid request'): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }))
}

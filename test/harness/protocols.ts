import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRequest, Reply } from './model.ts'
import { tokens } from './tokens.ts'

interface Block { type?: string, text?: string, content?: Block[] }

export interface Body {
  model: string
  system?: string
  messages: { role: string, content?: string | Block[] | null }[]
  tools?: ({ name: string } | { function: { name: string } })[]
}

/** One reply on its way out. */
export interface Outlet {
  send(this: void, data: object | string, event?: string): void
  /** Sends `text` at the reply's pace, and returns how many tokens it has. */
  sendTokens(this: void, text: string, send: (token: string) => void): Promise<number>
  usage: { prompt: number, cached: number }
  id: string
}

/** How one of DeepSeek's APIs words a request and a reply. */
export interface Protocol {
  path: string
  messagesOf(body: Body): ModelRequest['messages']
  stream(reply: Reply, outlet: Outlet): Promise<void>
}

export const paced = (pace: number | undefined): Outlet['sendTokens'] => async (text, send) => {
  const all = [...tokens(text)]
  for (const token of all) {
    send(token)
    if (pace) await sleep(pace)
  }
  return all.length
}

const textOf = (content: Body['messages'][number]['content']): string =>
  Array.isArray(content) ? content.map(part => part.text ?? '').join('') : content ?? ''

/** DSH 0.1's. */
const chatCompletions: Protocol = {
  path: '/chat/completions',
  messagesOf: body => body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
  async stream(reply, { send, sendTokens, usage, id }) {
    const sendDelta = (delta: object): void => send({ choices: [{ index: 0, delta }] })
    const reasoning = await sendTokens(reply.reasoning ?? '', token => sendDelta({ reasoning_content: token }))
    let output = reasoning + await sendTokens(reply.text ?? '', token => sendDelta({ content: token }))
    await reply.hold?.wait()
    for (const [index, { name, args }] of (reply.tools ?? []).entries()) {
      sendDelta({ tool_calls: [{ index, id: `${id}_${index}`, type: 'function', function: { name, arguments: '' } }] })
      output += await sendTokens(JSON.stringify(args), token => sendDelta({ tool_calls: [{ index, function: { arguments: token } }] }))
    }
    send({
      choices: [{ index: 0, delta: {}, finish_reason: reply.cutOff ? 'length' : reply.tools?.length ? 'tool_calls' : 'stop' }],
      usage: {
        prompt_tokens: usage.prompt, prompt_cache_hit_tokens: usage.cached,
        completion_tokens: output, completion_tokens_details: { reasoning_tokens: reasoning },
      },
    })
    send('[DONE]')
  },
}

/** DSH 0.2's. It joins neighbouring user messages and tool results into one, so each block counts as a message again. */
const messages: Protocol = {
  path: '/v1/messages',
  messagesOf: body => [
    ...body.system ? [{ role: 'system', text: body.system }] : [],
    ...body.messages.flatMap(({ role, content }) => role === 'user' && Array.isArray(content)
      ? content.map(block => block.type === 'tool_result' ? { role: 'tool', text: textOf(block.content) } : { role, text: textOf([block]) })
      : [{ role, text: textOf(content) }]),
  ],
  async stream(reply, { send, sendTokens, usage, id }) {
    const emit = (type: string, fields: object = {}): void => send({ type, ...fields }, type)
    let blocks = 0
    let output = 0
    async function sendBlock(start: object, text: string, type: string, field: string): Promise<void> {
      const index = blocks++
      emit('content_block_start', { index, content_block: start })
      output += await sendTokens(text, token => emit('content_block_delta', { index, delta: { type, [field]: token } }))
      emit('content_block_stop', { index })
    }

    const input = { input_tokens: usage.prompt - usage.cached, cache_read_input_tokens: usage.cached }
    emit('message_start', { message: { id, role: 'assistant', content: [], usage: input } })
    if (reply.reasoning) await sendBlock({ type: 'thinking', thinking: '' }, reply.reasoning, 'thinking_delta', 'thinking')
    if (reply.text) await sendBlock({ type: 'text', text: '' }, reply.text, 'text_delta', 'text')
    await reply.hold?.wait()
    for (const [index, { name, args }] of (reply.tools ?? []).entries()) {
      await sendBlock({ type: 'tool_use', id: `${id}_${index}`, name, input: {} }, JSON.stringify(args), 'input_json_delta', 'partial_json')
    }
    const reason = reply.cutOff ? 'max_tokens' : reply.tools?.length ? 'tool_use' : 'end_turn'
    emit('message_delta', { delta: { stop_reason: reason }, usage: { output_tokens: output } })
    emit('message_stop')
  },
}

export const PROTOCOLS = [chatCompletions, messages]

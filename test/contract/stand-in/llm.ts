import { refuse } from './rules.ts'

/** `llm`, over the scripted model. It yields nothing until the whole reply is there. */
export const llm = {
  async* stream({ provider, model, messages, tools = [], system, sessionId, signal }) {
    if (!provider || !model) refuse('a model call names no model')
    if (system !== undefined && messages[0]?.role === 'system') refuse('a model call has two system prompts')
    const response = await fetch(`${process.env.DEEPSEEK_BASE_URL}/chat/completions`, {
      method: 'POST',
      headers: sessionId ? { 'x-deepseek-harness-session-id': sessionId } : {},
      body: JSON.stringify({ model, messages, tools: tools.map(tool => ({ function: tool })) }),
      signal,
    })
    const choices = (await response.text()).split('\n').filter(line => line.startsWith('data: {')).map(line => JSON.parse(line.slice(6)).choices[0])
    const calls = []
    for (const { delta: { content, tool_calls: parts = [] } } of choices) {
      if (content) yield { type: 'text-delta', text: content }
      for (const { index, id, function: { name, arguments: part } } of parts) (calls[index] ??= { type: 'tool-call', id, name, arguments: '' }).arguments += part
    }
    for (const block of calls) yield { type: 'block-end', block }
    yield { type: 'finish', reason: { kind: !response.ok ? 'error' : calls.length > 0 ? 'tool-calls' : 'stop' } }
  },
}

import { messagesIn } from './rules.ts'

function toolResult({ content: [{ toolCallId, content, isError }], ...message }) {
  return { ...message, role: 'tool', toolCallId, content, isError }
}

/**
 * An older log as format 4. Chunks go and a system prompt comes, so every `seq` changes; ids, times and turn numbers stay.
 * Formats 1 to 3 are taken to have the rows of format 0, since Grove never looks inside them.
 */
export function toFormat4({ seedLength, ...header }, rows) {
  const events = []
  const add = (type, time, data, surfaceOp?) => events.push({ type, seq: events.length, time, data, surfaceOp })
  let cut = seedLength ?? Infinity
  const markCut = () => {
    add('session/end-seed', events.at(-1)?.time ?? header.createdAt, { inherited: true })
    cut = Infinity
  }

  for (const row of structuredClone(rows).filter(({ type }) => !/chunks?$/.test(type))) {
    const { type, seq, time, data, surfaceOp } = row
    if (seq >= cut) markCut()
    for (const message of messagesIn(row).filter(({ source }) => source.kind === 'plugin')) {
      const { plugin, ...source } = message.source
      message.source = { ...source, kind: `plugin:${plugin}` }
    }
    if (type === 'request/header') delete data.header.system
    if (type === 'tool/result') data.message = toolResult(data.message)
    add(type, time, data, surfaceOp)
    if (type === 'step/start' && !events.some(event => event.type === 'system/message')) {
      add('system/message', time, { ...data, message: { id: `system-${header.id}`, role: 'system', content: [], source: { kind: 'system-prompt' } } }, 'append')
    }
  }
  if (cut < Infinity) markCut()
  return { header: { ...header, version: 4, isSeeded: seedLength !== undefined }, events }
}

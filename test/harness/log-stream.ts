import { tokens } from './tokens.ts'

export type Block = { type: 'reasoning' | 'text', text: string } | { type: 'tool-call', id: string, name: string, arguments: string }

/** A record of a v4 message's `stream`. In v0 each is a row of the log. */
export type StreamRecord =
  | { type: 'chunk', time: number, chunk: object }
  | { type: `${Block['type']}-chunks`, time0: number, index: number, dt: number[] }

const TOKEN_MS = 20

/** How a reply streams from `start` at 50 tokens a second, with at most `run` tokens in a record. */
export function streamRecords(blocks: Block[], usage: object, start: number, run: number): StreamRecord[] {
  const records: StreamRecord[] = []
  let time = start
  const single = (chunk: object): number => records.push({ type: 'chunk', time, chunk })
  for (const [index, block] of blocks.entries()) {
    single({ type: 'block-start', index, blockType: block.type })
    const all = tokens(block.type === 'tool-call' ? block.arguments : block.text)
    for (let at = 0; at < all.length; at += run) {
      const pieces = all.slice(at, at + run)
      const content = block.type === 'tool-call' ? { id: block.id, name: block.name, args: pieces } : { texts: pieces }
      const dt = pieces.slice(1).map(piece => TOKEN_MS - 3 + (piece.charCodeAt(piece.length - 1) + at) % 4)
      records.push({ type: `${block.type}-chunks`, time0: time, index, dt, ...content })
      time += pieces.length * TOKEN_MS
    }
  }
  for (const [index, block] of blocks.entries()) single({ type: 'block-end', index, block })
  single({ type: 'usage', usage })
  single({ type: 'finish', reason: { kind: blocks.at(-1)?.type === 'tool-call' ? 'tool-calls' : 'stop' } })
  return records
}

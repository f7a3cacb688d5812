import * as z from 'zod'

const Part = z.object({ type: z.string(), text: z.string().optional() })

/** Format 0 wraps a tool's output in one `tool-result` block. */
export const Content = z.array(Part.extend({ isError: z.boolean().optional(), content: z.array(Part).optional().catch(undefined) }))

const ATTACHMENTS = new Set(['image', 'file', 'audio', 'video'])

export function textOf(blocks: z.infer<typeof Content>): string {
  return blocks
    .map(block => {
      if (block.type === 'text') return block.text ?? ''
      if (block.type === 'tool-result') return textOf(block.content ?? [])
      return ATTACHMENTS.has(block.type) ? `(${block.type})` : ''
    })
    .filter(text => text.trim() !== '')
    .join('\n\n')
}

/** Tool arguments and some results are JSON in a string, and a model can get that wrong. */
export function fromJson<Value>(schema: z.ZodType<Value>, json: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(json)).data
  } catch {
    return undefined
  }
}

import * as z from 'zod'
import { describeBadKeys } from '../bad-keys.ts'
import { UnreadableFile } from '../merge/result.ts'

const node = z.looseObject({ id: z.string(), type: z.string(), x: z.number(), y: z.number(), width: z.number(), height: z.number() })
const edge = z.looseObject({ id: z.string(), fromNode: z.string(), toNode: z.string() })
const file = z.looseObject({ nodes: z.array(node).optional(), edges: z.array(edge).optional() })

export type CanvasNode = z.infer<typeof node>
export type CanvasEdge = z.infer<typeof edge>

export interface CanvasFile {
  nodes: CanvasNode[]
  edges: CanvasEdge[]
  [key: string]: unknown
}

/** Keeps unknown keys and node types. Throws `UnreadableFile` for anything that is not JSON Canvas. */
export function parseCanvas(text: string): CanvasFile {
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch (cause) {
    throw new UnreadableFile(`The canvas is not valid JSON: ${(cause as Error).message}`, { cause })
  }
  const issues = file.safeParse(json).error?.issues
  if (issues) throw new UnreadableFile(`The canvas is not JSON Canvas: ${describeBadKeys({ issues: issues.slice(0, 1) })}`)
  // The checked input, since zod's copy has its keys in another order.
  const checked = json as z.infer<typeof file>
  return { ...checked, nodes: checked.nodes ?? [], edges: checked.edges ?? [] }
}

/** As Obsidian writes it: tabs, one line for each node and edge, and no final newline. */
export function serialiseCanvas(canvas: CanvasFile): string {
  const entries = Object.entries(canvas).map(([key, value]) => {
    const items = Array.isArray(value) ? value.map(item => `\t\t${JSON.stringify(item)}`) : []
    return `\t${JSON.stringify(key)}:${items.length > 0 ? `[\n${items.join(',\n')}\n\t]` : JSON.stringify(value)}`
  })
  return `{\n${entries.join(',\n')}\n}`
}

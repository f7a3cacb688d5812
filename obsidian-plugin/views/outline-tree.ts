import type { MarkdownIt } from 'markdown-it'
import type { IPureNode } from 'markmap-common'
import { Transformer } from 'markmap-lib/no-plugins'

/** With more nodes than this in view, a map is too small to read, so it starts with its deeper levels folded. */
const OPEN_NODES = 120
const KEPT_COMMENT = /^<!-- (?:markmap: fold(?:All)?|grove:[a-z0-9-]+ [a-z0-9]+) -->\s*$/

/** Markmap puts its HTML into the page unchecked. So the file's own HTML stays text, and a picture is only its description. */
function inertTransformer(): Transformer {
  const transformer = new Transformer([])
  const { renderer, utils } = transformer.md as MarkdownIt
  renderer.rules.html_inline = renderer.rules.html_block = (tokens, at) => {
    const html = tokens[at]?.content ?? ''
    return KEPT_COMMENT.test(html) ? html : utils.escapeHtml(html)
  }
  renderer.rules.image = (tokens, at) => utils.escapeHtml(tokens[at]?.content ?? '')
  return transformer
}

export interface Payload {
  /** The same from one version of the file to the next. */
  key: string
  /** The link to its turn or branch: its own, or that of the nearest node above it. */
  href?: string
  fold?: number
}

export const payloadOf = (node: IPureNode): Payload => node.payload as unknown as Payload

function deepestOpenLevel(root: IPureNode): number {
  let depth = 1
  let level = root.children
  let count = 1 + level.length
  while (level.length > 0) {
    level = level.flatMap(({ children }) => children)
    if ((count += level.length) > OPEN_NODES) return depth
    depth++
  }
  return Infinity
}

/** The nodes of an outline. Those that `previous` had too are folded as they were there. */
export function outlineTree(markdown: string, previous?: IPureNode): IPureNode {
  const { root } = inertTransformer().transform(markdown)
  const folds = new Map<string, number>()
  const remember = (node: IPureNode): void => {
    if (node.children.length > 0) folds.set(payloadOf(node).key, payloadOf(node).fold ?? 0)
    node.children.forEach(remember)
  }
  if (previous) remember(previous)
  const deepest = deepestOpenLevel(root)

  function label(node: IPureNode, above: Payload, depth: number): void {
    const key = depth === 0 ? '' : /<!-- grove:([a-z0-9-]+) /.exec(node.content)?.[1] ?? `${above.key} ${node.content}`
    const href = /<a href="([^"]+)">(?:↗|&#x2197;)<\/a>/.exec(node.content)?.[1] ?? above.href
    const payload = { key, href, fold: folds.get(key) ?? node.payload?.fold ?? Number(depth >= deepest) }
    node.payload = payload
    for (const child of node.children) label(child, payload, depth + 1)
  }
  label(root, { key: '' }, 0)
  return root
}

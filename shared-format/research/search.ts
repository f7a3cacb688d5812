import { normalised } from './likeness.ts'
import { isConfirmed, type ResearchNode } from './model.ts'

/** The nodes that have every word of the query: those with them all in the title first, and confirmed ones before others. */
export function search(nodes: readonly ResearchNode[], query: string): ResearchNode[] {
  const wanted = normalised(query).split(' ').filter(Boolean)
  const has = (...texts: (string | undefined)[]): boolean => {
    const text = normalised(texts.join(' '))
    return wanted.length > 0 && wanted.every(word => text.includes(word))
  }
  const rank = (node: ResearchNode): number => {
    if (node.id === wanted.join()) return 5
    const { title, digest, summary, reason, tags, refs } = node
    const place = has(title, digest) ? 2 : has(title, digest, summary, reason, ...tags, ...refs.flatMap(({ value, label }) => [value, label])) ? 1 : 0
    return place && place + (isConfirmed(node) ? 2 : 0)
  }
  return nodes.map(node => ({ node, rank: rank(node) })).filter(hit => hit.rank > 0).sort((a, b) => b.rank - a.rank).map(({ node }) => node)
}

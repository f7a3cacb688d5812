import type { Graph } from './graph.ts'
import { type Kind, numberOf, type ResearchNode } from './model.ts'

const FILLER = new Set((
  'a an the this that these those it its is are was were be been being am do does did to of in on at by for from with as and or but so if then than '
  + 'i we you me my our there here has have had will would can could may might must should maybe perhaps probably likely possibly suspect think '
  + 'guess just also still really actually now ok okay hmm not no never cannot what why how which when because due cause caused causes causing'
).split(' '))
const CHINESE_FILLER = /我怀疑|我觉得|很可能|有可能|可能|也许|或许|大概|应该|因为|由于|导致|造成|所以|看来|我们|这个|那个|[的了是在我吗呢吧也就都不没]/g
const NEGATION = /\b(?:not|no|never|cannot|without)\b|n['’]t\b|[不没无非未]/i

const stem = (word: string): string => word.replace(/(?<=...)(?:ing|ed|es|s)$/, '').replace(/(?<=...)e$/, '').replace(/([a-z])\1$/, '$1')

/** The same for texts that differ only in case, width, spacing or final punctuation. */
export const normalised = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/[ .。!?,;:]+$/, '').trim()

/** What a text is about: stems of its words, and pairs of its Chinese characters. */
export function termsOf(text: string): Set<string> {
  const plain = normalised(text).replace(/n['’]t\b|['’](?:s|ll|m|re|ve|d)\b/g, '').replace(CHINESE_FILLER, '')
  const words = (plain.replace(/\p{Script=Han}/gu, ' ').match(/[\p{L}\p{N}_]+/gu) ?? []).filter(word => !FILLER.has(word)).map(stem)
  const pairs = (plain.match(/\p{Script=Han}+/gu) ?? []).flatMap(run => [...run].slice(1).map((second, n) => [...run][n] + second))
  return new Set([...words, ...pairs])
}

const titleTerms = new WeakMap<ResearchNode, Set<string>>()

export function termsOfNode(node: ResearchNode): Set<string> {
  const terms = titleTerms.get(node) ?? termsOf(node.title)
  titleTerms.set(node, terms)
  return terms
}

export function countShared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0
  for (const term of a) if (b.has(term)) shared++
  return shared
}

const SAME_IDEA = 0.7

/** Returns a test of whether a node says what `title` does. Another number, or a "not", makes it another idea. */
export function repeats(title: string): (node: ResearchNode) => boolean {
  const terms = termsOf(title)
  const figures = (text: string): string => (normalised(text).match(/\d+/g) ?? []).sort().join()
  return node => {
    const other = termsOfNode(node)
    const shared = countShared(terms, other)
    if (terms.size === 0) return normalised(title) === normalised(node.title)
    return shared / (terms.size + other.size - shared) >= SAME_IDEA
      && NEGATION.test(title) === NEGATION.test(node.title) && figures(title) === figures(node.title)
  }
}

const orBlank = (terms: ReadonlySet<string>): string[] => (terms.size > 0 ? [...terms] : [''])

/** The oldest node of this kind that says what `title` does. */
export function findRepeat({ nodes, titles }: Graph, kind: Kind, title: string): ResearchNode | undefined {
  const index = titles[kind]
  if (!index) return undefined
  const withIds = (ids: Iterable<string>): ResearchNode[] => [...ids].flatMap(id => nodes.get(id) ?? [])
  for (const node of withIds(index.changed)) {
    for (const term of orBlank(termsOfNode(node))) index.byTerm.set(term, (index.byTerm.get(term) ?? new Set<string>()).add(node.id))
  }
  index.changed.clear()
  // A repeat lacks only a few of the terms, so it has one of the rarest.
  const lists = orBlank(termsOf(title)).map(term => index.byTerm.get(term) ?? new Set<string>()).sort((a, b) => a.size - b.size)
  const rarest = lists.slice(0, lists.length - Math.floor(lists.length * SAME_IDEA) + 1)
  return withIds(new Set(rarest.flatMap(ids => [...ids]))).filter(node => node.kind === kind).filter(repeats(title)).sort((a, b) => numberOf(a) - numberOf(b))[0]
}

/** Whether a plan is in essence the one that `deadEnd` says has failed. */
export function retries(plan: ResearchNode, deadEnd: ResearchNode): boolean {
  if (plan.kind !== 'hypothesis' && plan.kind !== 'decision') return false
  const [ours, theirs] = [termsOfNode(plan), termsOfNode(deadEnd)]
  const shared = countShared(ours, theirs)
  return shared >= 2 && shared >= 0.7 * Math.min(ours.size, theirs.size) && shared >= 0.4 * Math.max(ours.size, theirs.size)
}

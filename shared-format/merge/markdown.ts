import { LRUCache } from 'lru-cache'
import { type Block, type SummedBlock, checksum, endsDiagram, firstLine, pieceOf, writePieces } from './blocks.ts'
import { type Origin, mergeBody } from './body.ts'
import { readBase, requireBase, same } from './json.ts'
import {
  type Properties, hasComments, joinFrontmatter, mergeProperties, readProperties, splitFrontmatter, writeProperties,
} from './properties.ts'
import { type Merged, unlessUnreadable } from './result.ts'
import { type MarkdownBase, nextHistory, nextStamp, readStamp, revisionAt } from './revisions.ts'

export type { Block }

export interface MarkdownDocument {
  /** Written as the first property, `grove_id`. */
  id: string
  properties: Properties
  blocks: Block[]
}

type Generated = Pick<MarkdownBase, 'id' | 'stamp' | 'properties' | 'blocks'>

const VERSION = 'markdown-1'
const CHARS_KEPT = 4_000_000

/** By their stored form, the bases of files that have just grown untouched, so that the next turn neither parses nor renders the old version. */
const growing = new LRUCache<string, { base: MarkdownBase; text: string }>({ maxSize: CHARS_KEPT, sizeCalculation: (_, stored) => stored.length })

const toLf = (text: string): string => (text.includes('\r') ? text.replaceAll('\r\n', '\n') : text)
const stamped = ({ id, properties, stamp }: Generated): Properties => ({ grove_id: id, ...properties, grove_rev: stamp })
const bodyOf = ({ blocks }: Generated): string => writePieces(blocks.map(pieceOf))
const render = (generated: Generated): string => joinFrontmatter(writeProperties(stamped(generated)), bodyOf(generated))

/** Throws `UnreadableFile` if the properties on disk do not parse. */
export function mergeMarkdown(next: MarkdownDocument, disk: string | undefined, base: string | undefined): Merged {
  const known = growing.get(base ?? '')
  growing.delete(base ?? '')
  const stored = known?.base ?? readBase<MarkdownBase>(base, VERSION)
  const old = stored?.id === next.id ? stored : undefined
  const content = { id: next.id, properties: JSON.parse(JSON.stringify(next.properties)) as Properties, blocks: summed(next, old) }
  const current = toLf(disk ?? '')
  const finish = (text: string, stamp: string, deleted: string[], isUntouched = false): Merged => {
    const generated = { ...content, stamp }
    const changed = text !== current
    const saved: MarkdownBase = { v: VERSION, ...generated, deleted, history: nextHistory(old, generated) }
    const json = JSON.stringify(saved)
    if (old && isUntouched) growing.set(json, { base: saved, text })
    if (disk !== undefined && !changed) return { text: disk, base: json, changed }
    return { text: /^.*\r\n/.test(disk ?? '') ? text.replaceAll('\n', '\r\n') : text, base: json, changed }
  }

  // A blank file holds nothing of the user's, and is more often a save cut short than a wish.
  if (!/\S/.test(current) || (old?.deleted.length === 0 && current === (known?.text ?? render(old)))) {
    const stamp = nextStamp(content, [], undefined, old)
    return finish(render({ ...content, stamp }), stamp, [], true)
  }

  const { yaml, body } = splitFrontmatter(current)
  const frontmatter = readProperties(yaml)
  const origin = originOf(frontmatter.values.grove_rev, old)
  const merged = mergeBody(next.id, content.blocks, body, origin)
  const stamp = nextStamp(content, merged.kept, frontmatter.values.grove_rev, old)
  const properties = mergeProperties(frontmatter, (origin.revision ?? old)?.properties ?? {}, stamped({ ...content, stamp }))
  return finish(properties === yaml && merged.body === body ? current : joinFrontmatter(properties, merged.body), stamp, merged.deleted)
}

function summed({ id: documentId, blocks }: MarkdownDocument, base: MarkdownBase | undefined): SummedBlock[] {
  const known = new Map(base?.blocks.map(block => [block.id, block]))
  return blocks.map(({ id, text: given, style }) => {
    const old = known.get(id)
    if (old?.text === given && old.style === style) return old
    const text = toLf(given).replace(/(?<!\n)\n+$/, '')
    return { id, text, style, sum: checksum(documentId, style === 'node' ? firstLine(text) : text) }
  })
}

function originOf(value: unknown, base: MarkdownBase | undefined): Origin {
  const stamp = readStamp(value)
  if (!base) return { base, stamp, revision: undefined, exact: false }
  const revision = revisionAt(base, stamp ? value : base.stamp)
  if (revision) return { base, stamp, revision, exact: true }
  // A file that is ahead of its base, after a crash, has had all that the base has.
  const ahead = (stamp?.count ?? 0) > (readStamp(base.stamp)?.count ?? 0)
  return { base, stamp, revision: ahead ? revisionAt(base, base.stamp) : undefined, exact: false }
}

/** For one-off exports: no markers and no `grove_id`. */
export function plainMarkdown({ properties, blocks }: MarkdownDocument): string {
  const pieces = blocks.map(block => pieceOf({ ...block, sum: '', text: endsDiagram(block) ? '```' : block.text.trimEnd() }))
  return joinFrontmatter(writeProperties(properties), writePieces(pieces))
}

/** What Grove last generated. Throws if `base` is not one that `mergeMarkdown` returned. */
export function documentOf(base: string): MarkdownDocument {
  const { id, properties, blocks } = requireBase<MarkdownBase>(base, VERSION)
  return { id, properties, blocks: blocks.map(({ id, text, style }) => (style ? { id, text, style } : { id, text })) }
}

/** The `grove_id` property. The start of a file is enough, and the other properties need not parse. */
export function markdownId(text: string): string | undefined {
  const line = /^---[ \t]*\r?\n(?:(?!---).*\r?\n)*?(["']?grove_id["']?:.*)\r?\n/.exec(text)?.[1]
  const id = line && unlessUnreadable(() => readProperties(line).values.grove_id)
  return typeof id === 'string' && id ? id : undefined
}

export function isGroveMarkdown(text: string): boolean {
  return markdownId(text) !== undefined || /(?:<!--|%%) grove:[a-z0-9-]/.test(text)
}

/** Whether the user has changed nothing. Line ends and the way that properties are laid out do not count. */
export function markdownUntouched(disk: string, base: string): boolean {
  const old = readBase<MarkdownBase>(base, VERSION)
  if (!old) return false
  const untouched = unlessUnreadable(() => {
    const { yaml, body } = splitFrontmatter(toLf(disk))
    if (body.trimEnd() !== bodyOf(old).trimEnd()) return false
    const frontmatter = readProperties(yaml)
    return same(frontmatter.values, stamped(old)) && !hasComments(frontmatter)
  })
  return untouched ?? false
}

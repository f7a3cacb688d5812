import { hash } from '../hash.ts'
import { type SummedBlock, shortHash } from './blocks.ts'
import { same } from './json.ts'
import { type Properties, isGroves } from './properties.ts'

/** A stored format: a change of shape needs a new `v`. */
export interface MarkdownBase {
  v: 'markdown-1'
  id: string
  stamp: string
  properties: Properties
  blocks: SummedBlock[]
  /** Blocks that the user deleted. */
  deleted: string[]
  /** Newest first. */
  history: Undo[]
}

/** How to get from one revision back to the one before, which was stamped `stamp`. */
interface Undo {
  stamp: string
  added: string[]
  replaced: SummedBlock[]
  properties?: Properties
}

/** What Grove had generated when it wrote some version of a file. */
export interface Revision {
  properties: Properties
  blocks: Map<string, SummedBlock>
}

/** The `grove_rev` property: a count, a sum over the ids of the blocks, and a hash of their order and checksums. */
export interface Stamp {
  count: number
  ids: number
  shape: string
}

const HISTORY_LENGTH = 24
const HISTORY_CHARACTERS = 48_000

export function readStamp(value: unknown): Stamp | undefined {
  const [, count, ids, shape] = (typeof value === 'string' && /^(\d+)-([a-z0-9]+)-([a-z0-9]+)$/.exec(value)) || []
  return count && ids && shape ? { count: Number(count), ids: parseInt(ids, 36), shape } : undefined
}

const weight = (id: string): number => parseInt(hash(id).slice(0, 8), 16)
const sumIds = (ids: readonly string[]): number => ids.reduce((sum, id) => (sum + weight(id)) >>> 0, 0)

export const shapeOf = (blocks: readonly { id: string; sum: string }[]): string =>
  shortHash(5, blocks.map(block => block.id + block.sum).join())

/** Grove's own properties are never merged, so their past is of no use. */
const shared = (properties: Properties): Properties => Object.fromEntries(Object.entries(properties).filter(([name]) => !isGroves(name)))

/** `kept` are blocks that Grove has dropped, but that stay in the file because the user edited them. */
export function nextStamp(next: Pick<MarkdownBase, 'blocks' | 'properties'>, kept: string[], disk: unknown, base?: MarkdownBase): string {
  const content = `${sumIds([...next.blocks.map(block => block.id), ...kept]).toString(36)}-${shapeOf(next.blocks)}`
  const onDisk = readStamp(disk)?.count ?? 0
  const stored = readStamp(base?.stamp)?.count ?? 0
  if (onDisk > stored && disk === `${onDisk}-${content}`) return disk
  const settled = base?.stamp === `${stored}-${content}` && same(shared(base.properties), shared(next.properties))
  return settled && onDisk <= stored ? base.stamp : `${Math.max(onDisk, stored) + 1}-${content}`
}

export function nextHistory(base: MarkdownBase | undefined, next: Pick<MarkdownBase, 'blocks' | 'properties' | 'stamp'>): Undo[] {
  if (!base || base.stamp === next.stamp) return base?.history ?? []
  const added = new Map(next.blocks.map(block => [block.id, block]))
  const replaced = base.blocks.filter(block => {
    const sum = added.get(block.id)?.sum
    added.delete(block.id)
    return sum !== block.sum
  })
  const properties = same(shared(base.properties), shared(next.properties)) ? undefined : shared(base.properties)
  let room = HISTORY_CHARACTERS
  return [{ stamp: base.stamp, added: [...added.keys()], replaced, properties }, ...base.history]
    .slice(0, HISTORY_LENGTH)
    .map(undo => ({ ...undo, replaced: undo.replaced.filter(block => (room -= block.text.length) >= 0) }))
}

/** The revision that carried `stamp`, if the base remembers it. */
export function revisionAt(base: MarkdownBase, stamp: unknown): Revision | undefined {
  const steps = base.history.findIndex(undo => undo.stamp === stamp) + 1
  if (steps === 0 && stamp !== base.stamp) return undefined
  const revision = { properties: base.properties, blocks: new Map(base.blocks.map(block => [block.id, block])) }
  for (const undo of base.history.slice(0, steps)) {
    for (const id of undo.added) revision.blocks.delete(id)
    for (const block of undo.replaced) revision.blocks.set(block.id, block)
    revision.properties = undo.properties ?? revision.properties
  }
  return revision
}

/**
 * Which of the `absent` blocks were once in the file, from its stamp alone. New blocks nearly always form one run among the
 * absent, so this looks for the run without which the ids add up to the stamp's sum.
 */
export function inferDeleted(stamp: Stamp, present: readonly string[], absent: readonly string[]): string[] | undefined {
  const run = (sumIds(present) + sumIds(absent) - stamp.ids) >>> 0
  if (run === 0) return [...absent]
  const starts = new Map([[0, 0]])
  let sum = 0
  for (const [i, id] of absent.entries()) {
    sum = (sum + weight(id)) >>> 0
    const start = starts.get((sum - run) >>> 0)
    if (start !== undefined) return [...absent.slice(0, start), ...absent.slice(i + 1)]
    starts.set(sum, i + 1)
  }
  return undefined
}

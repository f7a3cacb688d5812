import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Changes, TreeChange } from '../../../shared-format/contract/reading.ts'
import type { Language, Tree } from '../../../shared-format/model.ts'
import type { Status } from '../../../shared-format/status.ts'
import type { Caller, Host } from '../host.ts'
import { treeCard } from '../../../shared-format/cards.ts'
import { allTrees } from './relatives.ts'

const PATIENCE_MS = 25_000
/** Changes come in bursts, and one answer should carry a whole burst. */
const GATHER_MS = 40

/** A tree as it was last looked at, and the ticks at which it and its turns last changed. */
interface Seen {
  tree: Tree | undefined
  at: number
  turnsAt: Map<string, number>
}

export interface ChangeFeed {
  /** Stands for the forest as it is now. */
  cursor(): string
  after(cursor: string | undefined, caller: Caller): Promise<Changes>
}

const turnsOf = (tree: Tree | undefined): TreeChange['turns'] => tree?.branches.flatMap(({ id, turns }) => turns.map(turn => ({ branch: id, turn }))) ?? []
const keyOf = ({ branch, turn }: TreeChange['turns'][number]): string => `${turn.turn} ${branch}`

/** An event only notes which trees it touched. They are compared when somebody asks. */
export function changeFeed({ grove: { forest, events }, sync }: Host): ChangeFeed {
  const start = randomUUID().slice(0, 8)
  const touched = new Set<string>()
  const researchAt = new Map<string, number>()
  const waiting = new Set<() => void>()
  let seen: Map<string, Seen> | undefined
  let status: { value?: Status; at: number } = { at: 0 }
  let tick = 0

  const wake = (): void => waiting.forEach(resume => resume())
  events.on('status', wake)
  events.on('trees', ids => {
    if (seen) for (const id of ids) touched.add(id)
    wake()
  })
  events.on('research', workspace => {
    researchAt.set(workspace, ++tick)
    wake()
  })

  function catchUp(): Map<string, Seen> {
    seen ??= new Map(allTrees(forest).map(tree => [tree.id, { tree, at: 0, turnsAt: new Map() }]))
    for (const id of touched) {
      const tree = forest.tree(id)
      const { tree: old, turnsAt = new Map<string, number>() } = seen.get(id) ?? {}
      if (isDeepStrictEqual(tree, old)) continue
      const before = new Map(turnsOf(old).map(entry => [keyOf(entry), entry.turn]))
      seen.set(id, { tree, at: ++tick, turnsAt })
      for (const entry of turnsOf(tree)) if (!isDeepStrictEqual(entry.turn, before.get(keyOf(entry)))) turnsAt.set(keyOf(entry), tick)
    }
    touched.clear()
    // The sync counts its progress in place.
    const value = structuredClone(sync.status())
    if (!isDeepStrictEqual(value, status.value)) status = { value, at: ++tick }
    return seen
  }

  function since(from: number, language: Language): Changes {
    const changed = [...catchUp()].filter(([, { at }]) => at > from)
    return {
      cursor: `${start}.${tick}`,
      reset: false,
      trees: changed.flatMap(([, { tree, turnsAt }]) =>
        (tree ? [{ card: treeCard(tree), turns: turnsOf(tree).filter(entry => (turnsAt.get(keyOf(entry)) ?? 0) > from) }] : [])),
      removed: changed.flatMap(([id, { tree }]) => (tree ? [] : [id])),
      research: [...researchAt].flatMap(([workspace, at]) => (at > from ? [workspace] : [])),
      status: status.at > from ? sync.status(language) : undefined,
    }
  }

  async function waitPast(from: number, signal: AbortSignal): Promise<void> {
    let isOver = false
    let resume = (): void => undefined
    const listener = (): void => resume()
    const timer = setTimeout(() => {
      isOver = true
      resume()
    }, PATIENCE_MS)
    waiting.add(listener)
    signal.addEventListener('abort', listener)
    for (catchUp(); tick === from && !isOver && !signal.aborted; catchUp()) {
      await new Promise<void>(woken => (resume = woken))
      await sleep(GATHER_MS)
    }
    waiting.delete(listener)
    clearTimeout(timer)
  }

  return {
    cursor: () => since(Infinity, 'en').cursor,

    async after(cursor, { language, signal }) {
      const from = Number(new RegExp(`^${start}\\.(\\d+)$`).exec(cursor ?? '')?.[1])
      if (!(from <= tick)) return { ...since(Infinity, language), reset: cursor !== undefined, status: sync.status(language) }
      await waitPast(from, signal)
      return since(from, language)
    },
  }
}

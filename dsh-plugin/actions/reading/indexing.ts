import { setImmediate as breathe } from 'node:timers/promises'
import type { Branch, Item, Tree, Turn } from '../../../shared-format/model.ts'
import { redact } from '../../../shared-format/safe-text/redact.ts'
import { openSearchIndex, type SearchIndex } from '../../store/search.ts'
import type { Host } from '../host.ts'

export const SLICE_MS = 10

export interface Place {
  tree: Tree
  branch: Branch
  turn: Turn
}

export interface Indexer {
  index: SearchIndex
  /** Where the turn with this key is drawn, as of the last `catchUp`. */
  placeOf(key: string): Place | undefined
  /** Brings the index up to the forest, in slices between which other work goes on. */
  catchUp(): Promise<void>
  close(): void
}

const stampOf = ({ revision, stats }: Turn): string => `${revision} ${stats.messages}`
const placesIn = (tree: Tree | undefined): Place[] => tree?.branches.flatMap(branch => branch.turns.map(turn => ({ tree, branch, turn }))) ?? []

/** Redacted, so that neither a match nor a snippet's edge gives away part of a secret. */
const textOf = (items: readonly Item[], ...kinds: Item['kind'][]): string =>
  redact(items.flatMap(item => (kinds.includes(item.kind) && 'text' in item && item.text ? [item.text] : [])).join('\n\n'))

export function openIndexer({ grove: { home, forest, cache, events }, sync }: Host): Indexer {
  const index = openSearchIndex(home.grove)
  const touched = new Set(forest.treeIds())
  const trees = new Map<string, Tree | undefined>()
  /** Two trees draw the same turn when each took it over from a session that is gone. */
  const places = new Map<string, Place[]>()
  const doubtful = new Set<string>()
  let stamps = new Map<string, string>()
  let foreignWrites: number | undefined
  let running: Promise<void> | undefined

  const onTrees = (ids: ReadonlySet<string>): void => ids.forEach(id => touched.add(id))
  events.on('trees', onTrees)

  function place(id: string): void {
    const tree = forest.tree(id)
    for (const { turn: { key } } of placesIn(trees.get(id))) {
      places.set(key, places.get(key)?.filter(other => other.tree.id !== id) ?? [])
      doubtful.add(key)
    }
    for (const found of placesIn(tree)) {
      places.set(found.turn.key, [...(places.get(found.turn.key) ?? []), found])
      doubtful.add(found.turn.key)
    }
    trees.set(id, tree)
  }

  function store(key: string, everyLogRead: boolean): void {
    const turn = places.get(key)?.[0]?.turn
    if (turn && stamps.get(key) !== stampOf(turn)) {
      const items = cache.items(turn)
      index.put(key, stampOf(turn), turn.startedAt, { prompt: textOf(items, 'prompt', 'bring-back'), answer: textOf(items, 'assistant') })
      stamps.set(key, stampOf(turn))
    } else if (!turn && everyLogRead) {
      index.remove(key)
      stamps.delete(key)
      places.delete(key)
    }
  }

  /** Takes keys out of `queue` and works on them until a slice of time is up. */
  function slice(queue: Set<string>, work: (key: string) => void): void {
    const end = performance.now() + SLICE_MS
    for (const key of queue) {
      work(key)
      queue.delete(key)
      if (performance.now() > end) return
    }
  }

  async function work(): Promise<void> {
    if (foreignWrites !== (foreignWrites = index.foreignWrites())) {
      stamps = index.stamps()
      for (const key of [...stamps.keys(), ...places.keys()]) doubtful.add(key)
    }
    while (touched.size + doubtful.size > 0) {
      const everyLogRead = sync.status().progress === undefined
      if (touched.size > 0) slice(touched, place)
      else index.transaction(() => slice(doubtful, key => store(key, everyLogRead)))
      await breathe()
    }
  }

  return {
    index,
    placeOf: key => places.get(key)?.[0],
    catchUp: () => (running ??= work().finally(() => (running = undefined))),
    close() {
      events.off('trees', onTrees)
      index.close()
    },
  }
}

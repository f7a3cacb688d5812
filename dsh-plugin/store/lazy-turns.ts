import { onFirstUse } from '../../shared-format/first-use.ts'
import type { Turn } from '../../shared-format/model.ts'
import type { Session } from '../logs/summary.ts'

/** A session without its turns. */
export type Brief = Omit<Session, 'turns' | 'keys'>

/** The turns that are stored under one session: their keys with commas between, and their summaries as a JSON list. */
export interface OwnerRow {
  owner: string
  keys: string
  summaries: Uint8Array
}

/** A getter on each of many objects would make them all slow. */
class LazyTurns {
  readonly #turns: () => Turn[]
  constructor(turns: () => Turn[]) {
    this.#turns = turns
  }

  get turns(): Turn[] {
    return this.#turns()
  }
}

const utf8 = new TextDecoder()

function unparsed({ keys: list, summaries }: OwnerRow, parse: (json: string) => unknown): { keys: string[]; turns(): Map<string, Turn> } {
  const keys = list.split(',')
  return { keys, turns: onFirstUse(() => new Map((parse(utf8.decode(summaries)) as Turn[]).map((turn, n) => [keys[n] ?? '', turn]))) }
}

/** Returns a function that gives a session whose turns are parsed when first asked for; or nothing, if a turn that it `copied` is missing. */
export function lazySessions(rows: readonly OwnerRow[], parse: (json: string) => unknown): (brief: Brief, copied: string[]) => Session | undefined {
  const byOwner = new Map(rows.map(row => [row.owner, unparsed(row, parse)]))
  const byKey = new Map<string, ReturnType<typeof unparsed>>()
  for (const stored of byOwner.values()) for (const key of stored.keys) byKey.set(key, stored)
  return (brief, copied) => {
    if (copied.length !== brief.inherited || !copied.every(key => byKey.has(key))) return undefined
    const own = byOwner.get(brief.header.id)
    const turns = onFirstUse(() => [...copied.flatMap(key => byKey.get(key)?.turns().get(key) ?? []), ...(own?.turns().values() ?? [])])
    return Object.assign(new LazyTurns(turns), brief, { keys: copied.concat(own?.keys ?? []) })
  }
}

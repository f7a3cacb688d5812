import * as z from 'zod'
import { onFirstUse } from '../../shared-format/first-use.ts'
import type { BranchPoint, Item, Stats, TurnStatus } from '../../shared-format/model.ts'
import { clip } from '../../shared-format/safe-text/redact.ts'
import type { OldEdge } from './events/old-edge.ts'
import type { Header } from './header.ts'

/** What is kept of tool arguments, tool output and injected text. */
const DETAIL_CHARS = 4000
const POINT_CHARS = 400

export const clipDetail = (text: string): string => clip(text, DETAIL_CHARS)
export const clipPoint = (text: string): string => clip(text, POINT_CHARS)

export interface Happenings {
  items: Item[]
  points: BranchPoint[]
}

export interface FoldedTurn extends Happenings {
  turn: number
  startedAt: number
  firstMessageId?: string
  endSeq?: number
  status: TurnStatus
  error?: string
  model?: string
  stats: Stats
  files: string[]
  /** The files that each unanswered call is about to write, by call id. */
  writes: [callId: string, path: string][]
}

/** Everything that the fold needs to go on. Plain JSON, so that a later read resumes from a stored copy. */
export interface FoldState {
  header: Header
  title?: { text: string; by: 'fallback' | 'inherited' | 'chosen' }
  /** The task that a subagent was given. */
  label?: string
  /** This is a subagent, or a copy of one, and its task has yet to come. */
  awaitsTask?: boolean
  model?: string
  oldEdge?: OldEdge
  /** How many turns at the start are copies of another session's. */
  inherited: number
  /** How many turns have begun. */
  count: number
  updatedAt: number
  /** The newest turn. It stays here after it ends, since what happens before the next one belongs to it. */
  current?: FoldedTurn
  /** What happened while the session had no turn of its own. Its first one takes it. */
  early: Happenings
  /** The compaction before this event announced a replacement. */
  replacing?: boolean
  /** Format 0: the copied events are behind us. */
  pastSeed?: boolean
}

export interface EventPlace {
  seq: number
  time: number
  /** It takes the place of earlier messages in the model's context. */
  replaces: boolean
}

/** Folds one type of event. It returns false when the payload is not in a shape that it knows. */
export type Handler = (state: FoldState, data: unknown, at: EventPlace) => boolean

export function on<Data>(schema: z.ZodType<Data>, apply: (state: FoldState, data: Data, at: EventPlace) => void): Handler {
  const compiled = onFirstUse(() => z.compile(schema))
  return (state, data, at) => {
    const parsed = compiled().safeParse(data)
    if (parsed.success) apply(state, parsed.data, at)
    return parsed.success
  }
}

/** The turn that new events belong to, unless it is a copy: a copy is drawn from its owner's log. */
export const ownTurn = (state: FoldState): FoldedTurn | undefined => (state.count > state.inherited ? state.current : undefined)

export const happenings = (state: FoldState): Happenings => ownTurn(state) ?? state.early

export function addPoint(state: FoldState, at: EventPlace, point: Omit<BranchPoint, 'seq'>): void {
  happenings(state).points.push({ ...point, seq: at.seq, text: clipPoint(point.text) })
}

export const pointsOf = (state: FoldState, kind: BranchPoint['kind']): BranchPoint[] =>
  happenings(state).points.filter(point => point.kind === kind)

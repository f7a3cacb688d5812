import * as z from 'zod'
import { type Branch, type Item, LANGUAGES, LEVELS, type Stats, type Tree, type Turn } from '../model.ts'
import type { Status } from '../status.ts'
import { action, count, id, query } from './route.ts'

/** A branch without its turns. */
export interface BranchCard extends Omit<Branch, 'turns'> {
  turnCount: number
  /** The number of its newest turn, inherited or not. */
  lastTurn: number
  /** Excerpts of its first own prompt and its last answer. */
  opening: string
  answer: string
}

export interface TreeCard extends Omit<Tree, 'branches'> {
  branches: BranchCard[]
}

export interface Workspace {
  path: string
  name: string
  trees: number
  updatedAt: number
}

export interface ForestPage {
  workspace: string
  /** The tree of `sessionId` first, then the newest. */
  trees: TreeCard[]
  total: number
  /** The `offset` of the next page, if there is one. */
  next?: number
  /** For `changes`. */
  cursor: string
}

export interface TreeChange {
  card: TreeCard
  /** The turns that are new or have changed. A turn is known by its branch and number. */
  turns: { branch: string; turn: Turn }[]
}

export interface Changes {
  cursor: string
  /** The cursor is from before a restart, or too old: load everything again. */
  reset: boolean
  trees: TreeChange[]
  removed: string[]
  /** The workspaces whose research tree has changed. */
  research: string[]
  /** Present when it has changed. */
  status?: Status
}

export interface SearchHit {
  treeId: string
  sessionId: string
  turn?: number
  field: 'title' | 'note' | 'prompt' | 'answer'
  /** The branch's. */
  title: string
  /** Plain text around the match. */
  snippet: string
}

export interface ComparedBranch {
  sessionId: string
  title: string
  turns: number
  stats: Stats
  cacheHitRate: number
  model?: string
  files: string[]
  /** Its first few own prompts, and its last answer. */
  questions: string[]
  conclusion: string
}

export const EXPORTS = ['mindmap', 'outline', 'titles', 'canvas', 'json'] as const

const language = z.enum(LANGUAGES).optional()
const compared = z.union([z.array(id), z.string().transform(list => list.split(','))]).pipe(z.array(id).min(2).max(4))
const exported = {
  sessionId: id,
  format: z.enum(EXPORTS),
  scope: z.enum(['conversation', 'tree', 'workspace']).default('tree'),
  level: z.enum(LEVELS).default('compact'),
  language,
}

export const readingRoutes = {
  workspaces: query<{ workspaces: Workspace[] }>()({}),
  /** With neither `workspace` nor `sessionId`, the workspace that was used last. */
  forest: query<ForestPage>()({ workspace: z.string().optional(), sessionId: id.optional(), offset: count.default(0), limit: count.default(200) }),
  /** `sessionId` is any session of the tree, or the tree's id. */
  tree: query<{ tree: Tree; cursor: string }>()({ sessionId: id }),
  /** `ancestors` from the root down. */
  lineage: query<{ ancestors: BranchCard[]; branch: BranchCard; descendants: BranchCard[] }>()({ sessionId: id }),
  /** Any turn of the session, inherited or not. `branch` is the one that it is drawn on. */
  turn: query<{ branch: string; turn: Turn; items: Item[] }>()({ sessionId: id, turn: count, level: z.enum(LEVELS).default('full') }),
  /** One event as it is in the log. `seq` is an item's or a branch point's, in the log of `Turn.session`. */
  event: query<{ event: unknown }>()({ sessionId: id, seq: count }),
  /** A turn's first prompt exactly as it was typed, for editing. */
  prompt: query<{ text: string }>({ doors: ['page'], verbatim: true })({ sessionId: id, turn: count }),
  search: query<{ hits: SearchHit[]; more: boolean }>()({ query: z.string().min(1).max(500), workspace: z.string().optional(), limit: count.default(50) }),
  compare: query<{ branches: ComparedBranch[]; sharedFiles: string[] }>()({ sessionIds: compared }),
  /** `path` is in the vault. */
  'compare/save': action<{ path: string }>()({ sessionIds: compared }),
  export: query<{ name: string; text: string }>()(exported),
  'export/save': action<{ path: string }>()(exported),
  /** Answers as soon as there is something after `cursor`, or empty after about 25 seconds. With no cursor, at once. */
  changes: query<Changes>()({ cursor: z.string().optional() }),
}

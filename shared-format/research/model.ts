/** A workspace's research tree: `parentId` makes the tree, and typed edges cross it. Everything here is plain JSON. */

export const KINDS = [
  'goal', 'topic', 'question', 'hypothesis', 'step', 'action', 'evidence', 'decision', 'dead_end', 'conclusion', 'artifact', 'note',
] as const
export const STATUSES = ['open', 'active', 'done', 'abandoned'] as const
export const EDGE_KINDS = ['supports', 'contradicts', 'refines', 'depends', 'replaces', 'duplicates', 'continues', 'related'] as const
export const CLOSE_REASONS = ['solved', 'completed', 'dead_end', 'superseded', 'duplicate', 'curated', 'aborted', 'recorded'] as const
export const RESOLVERS = ['human', 'auto', 'migrated'] as const
export const REF_KINDS = ['url', 'file', 'tool_call', 'artifact', 'session', 'message'] as const
export const PRIORITIES = ['P0', 'P1', 'P2', 'P3'] as const

export const READ_ACTIONS = ['overview', 'brief', 'trunk', 'frontier', 'walk', 'find', 'node', 'path', 'tree', 'subtree', 'stats'] as const
export const RECORD_ACTIONS = ['add', 'update', 'link', 'close', 'reopen', 'merge', 'move', 'promote', 'digest', 'archive'] as const
export const USER_ACTIONS = [...RECORD_ACTIONS, 'accept', 'reject', 'unlink'] as const

export const LIMITS = { title: 200, summary: 8000, digest: 240, note: 1000, tags: 24, tag: 48, refs: 32, children: 20, sources: 50 }

export type Kind = (typeof KINDS)[number]
export type NodeStatus = (typeof STATUSES)[number]
export type EdgeKind = (typeof EDGE_KINDS)[number]
export type CloseReason = (typeof CLOSE_REASONS)[number]
export type Author = 'rule' | 'model' | 'user'
export type JournalAction = (typeof USER_ACTIONS)[number] | 'extract' | 'import' | 'mark' | 'undo'

/** `recorded` is stated or accepted on purpose. `suggested` is an extracted idea. `automatic` is plain fact from the log, such as a file written. */
export type Standing = 'recorded' | 'suggested' | 'automatic' | 'rejected'

export interface Source {
  session: string
  turn?: number
}

export interface ResearchNode {
  id: string
  parentId?: string
  kind: Kind
  status: NodeStatus
  standing: Standing
  title: string
  summary: string
  /** Why it was last closed, reopened or rejected. */
  reason?: string
  closeReason?: CloseReason
  resolutionBy?: (typeof RESOLVERS)[number]
  confidence?: number
  priority?: (typeof PRIORITIES)[number]
  tags: string[]
  refs: { kind: (typeof REF_KINDS)[number]; value: string; label?: string }[]
  /** A topic's summary, if someone wrote one. */
  digest?: string
  stepId?: string
  archived?: boolean
  mergedInto?: string
  /** The turn that it came from, then those that repeated it. */
  sources: Source[]
  /** By which extraction or an import finds it again. */
  key?: string
  /** The hash of its content as last imported. */
  imported?: string
  /** Every session that has had a say in it, so that excluding one keeps its words out of the vault. */
  writers: string[]
  createdBy: Author
  createdAt: number
  updatedBy: Author
  updatedAt: number
  version: number
}

export interface ResearchEdge {
  id: string
  from: string
  to: string
  kind: EdgeKind
  note: string
  writers: string[]
}

export type Entry = ResearchNode | ResearchEdge

/** What happened to one node or edge: the fields that changed, with `null` for an absent one. A side is missing where it did not exist. */
export interface Change {
  id: string
  before?: Record<string, unknown>
  after?: Record<string, unknown>
}

export interface JournalEntry {
  seq: number
  at: number
  by: Author
  action: JournalAction
  source?: Source
  /** The name that a model gave itself. */
  actor?: string
  /** The node that it is mainly about. */
  subject?: string
  undoes?: number
  undone: boolean
  changes: Change[]
}

export const isEdge = (entry: Entry): entry is ResearchEdge => 'from' in entry

export const isOpen = ({ status }: ResearchNode): boolean => status === 'open' || status === 'active'

/** Neither rejected nor merged away. */
export const isLive = (node: ResearchNode): boolean => node.standing !== 'rejected' && !node.mergedInto

/** An extracted idea that has been neither accepted nor repeated. */
export const isSuggestion = (node: ResearchNode): boolean => isLive(node) && node.standing === 'suggested' && node.sources.length < 2

/** What to-dos, briefs and the vault are made of. */
export const isConfirmed = (node: ResearchNode): boolean => isLive(node) && node.standing !== 'automatic' && !isSuggestion(node)

/** A dead end stops being one when it is reopened, or closed for another reason. */
export function isDeadEnd(node: ResearchNode): boolean {
  if (!isConfirmed(node) || node.status === 'active') return false
  return node.closeReason === 'dead_end' || (node.kind === 'dead_end' && [undefined, 'recorded', 'completed'].includes(node.closeReason))
}

export function isTodo(node: ResearchNode): boolean {
  if (!isConfirmed(node) || node.archived) return false
  return node.kind === 'dead_end' ? node.status === 'active' : isOpen(node) && ['question', 'hypothesis', 'decision'].includes(node.kind)
}

export const numberOf = ({ id }: { id: string }): number => Number(id.slice(1))

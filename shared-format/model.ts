/** The tree model: turns make branches, branches make trees. Everything here is plain JSON. */

export interface Usage {
  /** Uncached input only, as DSH counts it. */
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
  /** Part of `output`, not an addition to it. */
  reasoning: number
}

export interface Stats {
  /** Human prompts and assistant messages. */
  messages: number
  steps: number
  toolCalls: number
  durationMs: number
  usage: Usage
}

export type PointKind =
  | 'replace' | 'retry' | 'question' | 'approval' | 'subagent' | 'workflow' | 'team'
  | 'goal' | 'todo' | 'plan' | 'compaction' | 'model' | 'fork'

/** A place where the conversation could have gone another way. */
export interface BranchPoint {
  kind: PointKind
  seq: number
  text: string
  /** DSH's word for how it ended or what was done. A question or approval without one is still open. */
  outcome?: string
  /** A question's options, or a to-do list's entries. */
  options?: { label: string; chosen: boolean }[]
  childId?: string
  /** Pairs the point with the later event that settles it. */
  ref?: string
}

export interface ToolCall {
  kind: 'tool'
  seq: number
  callId: string
  name: string
  /** The argument that says most about the call: a path, a command, a pattern. */
  subject: string
  arguments: string
  result?: string
  failed?: boolean
}

/** What happened in a turn, in order. Prompts and answers are whole; the rest is clipped. None of it is safe to show as it is. */
export type Item =
  | { kind: 'prompt'; seq: number; text: string }
  | { kind: 'bring-back'; seq: number; text: string; id?: string }
  | { kind: 'assistant'; seq: number; text: string; reasoning: string }
  | { kind: 'injection'; seq: number; source: string; text: string }
  | { kind: 'event'; seq: number; type: string; text: string }
  | ToolCall

export type TurnStatus = 'running' | 'completed' | 'failed' | 'cancelled' | 'blocked' | 'truncated' | 'interrupted' | 'forked'

/** A turn without its items, small enough to keep in memory for every conversation. */
export interface Turn {
  /** The session that ran it. With `turn`, its permanent identity. */
  session: string
  turn: number
  /** Equal in every log that holds a copy of this turn. */
  key: string
  /** Changes when the turn should be drawn again: not at each step of a running one. */
  revision: string
  status: TurnStatus
  error?: string
  startedAt: number
  /** Only for calls into DSH: an upgrade of the log renumbers it. */
  endSeq?: number
  /** Redacted one-line excerpts. */
  prompts: string[]
  answer: string
  /** The kind of message that started a turn with no human prompt, such as `goal` or `bring-back`. */
  trigger?: string
  /** The message ids of the bring-backs that it holds. */
  bringBacks?: string[]
  model?: string
  stats: Stats
  /** Calls by tool name, the most used first. */
  tools: [name: string, calls: number][]
  files: string[]
  points: BranchPoint[]
}

export type BranchState = TurnStatus | 'waiting' | 'empty'

/** A bring-back from a branch to a conversation in any tree. */
export interface Return {
  source: string
  /** The source's last turn that it covers. */
  through: number
  target: string
  /** The target's newest turn when it was sent. */
  after: number
  /** The id of the message that carried it. */
  message?: string
  at: number
}

/** What the user has added to a branch, or done with it. */
export interface Annotations {
  note?: string
  /** Grove wrote `note` when it made the branch, and the user has not changed it. */
  noteIsDefault?: boolean
  /** By turn number. */
  turnNotes: Record<number, string>
  mark?: { kind: 'kept' | 'dead-end'; reason: string }
  /** A turn has ended since the user last looked. */
  unread: boolean
  /** Those from this branch and those to it, oldest first. */
  returns: Return[]
  madeByGrove: boolean
  /** The user's canvas card that it was asked from. */
  card?: string
}

export interface Branch extends Annotations {
  /** The DSH session id. */
  id: string
  kind: 'root' | 'fork' | 'clone' | 'subagent'
  title: string
  createdAt: number
  updatedAt: number
  /** The branch of this tree that it leaves, and after which of its turns; 0 is before the first. */
  parent?: { id: string; turn: number }
  /** For a clone, the turn in another tree that it was copied at. */
  clonedFrom?: { id: string; turn: number }
  /** The session it came from is no longer in DSH. */
  sourceGone: boolean
  archived: boolean
  state: BranchState
  /** The turns drawn on this branch: its own, and any that it took over from a session that is gone. */
  turns: Turn[]
  stats: Stats
  model?: string
  /** `alsoIn` names branches that changed the same file without having seen this change. */
  files: { path: string; alsoIn: string[] }[]
}

export interface Tree {
  /** The first root's session id, even after that session is gone. */
  id: string
  title: string
  /** The working folder that its sessions share. */
  workspace: string
  updatedAt: number
  /** Depth first: every branch comes after its parent. */
  branches: Branch[]
}

export const LEVELS = ['compact', 'standard', 'full'] as const
export type Level = (typeof LEVELS)[number]

export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

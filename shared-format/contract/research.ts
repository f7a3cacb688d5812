import * as z from 'zod'
import {
  CLOSE_REASONS, EDGE_KINDS, type JournalEntry, KINDS, LIMITS, PRIORITIES, READ_ACTIONS, RECORD_ACTIONS, REF_KINDS, type ResearchEdge,
  type ResearchNode, RESOLVERS, type Source, STATUSES, USER_ACTIONS,
} from '../research/model.ts'
import { plainLine } from '../safe-text/line.ts'
import { redact } from '../safe-text/redact.ts'
import { action, count, id, query } from './route.ts'

export interface ResearchTree {
  nodes: ResearchNode[]
  edges: ResearchEdge[]
  /** The conversations that the nodes cite. One that is gone from DSH is left out. A subagent cannot be forked; `startedIn` can. */
  sessions: { id: string; title: string; startedIn?: Source }[]
  /** The workspace has an `.explore-tree/` folder. */
  importable: boolean
}

export interface HistoryEntry extends Omit<JournalEntry, 'changes'> {
  /** Of its subject. */
  title: string
  changes: number
}

export interface Imported {
  added: number
  updated: number
  /** Changed on both sides, and left as they are in Grove. */
  kept: number
  edges: number
  /** Nodes, edges and journal lines that could not be read. */
  skipped: number
}

export interface Switches {
  enabled: boolean
  brief: boolean
}

// Secrets are taken out on the way in, since the tree is shared with every conversation.
const prose = (max: number): z.ZodType<string, string> => z.string().max(max).transform(text => redact(text).trim())
const line = (max: number): z.ZodType<string, string> => z.string().max(max).transform(text => plainLine(text, Infinity))
const nodeId = z.string().trim().max(40)

const content = {
  kind: z.enum(KINDS),
  title: line(LIMITS.title).refine(title => title !== '', 'expected some text'),
  summary: prose(LIMITS.summary).optional(),
  status: z.enum(STATUSES).optional(),
  closeReason: z.enum(CLOSE_REASONS).optional(),
  resolutionBy: z.enum(RESOLVERS).optional(),
  confidence: z.number().min(0).max(1).transform(value => Math.round(value * 100) / 100).optional(),
  priority: z.enum(PRIORITIES).optional(),
  tags: z.array(line(LIMITS.tag)).max(LIMITS.tags).optional(),
  refs: z.array(z.object({ kind: z.enum(REF_KINDS), value: line(2000), label: line(LIMITS.title).optional() })).max(LIMITS.refs).optional(),
  digest: line(LIMITS.digest).optional(),
  stepId: nodeId.optional(),
}

export type NewNode = z.output<z.ZodObject<typeof content>> & { children?: NewNode[] }

const childrenTo = (depth: number): z.ZodOptional<z.ZodType<NewNode[], unknown[]>> =>
  z.array(z.strictObject({ ...content, children: depth > 1 ? childrenTo(depth - 1) : z.undefined('children nest four levels at most').optional() }))
    .max(LIMITS.children).optional()

const Command = z.strictObject({
  ...content,
  action: z.enum(USER_ACTIONS),
  kind: content.kind.optional(),
  title: content.title.optional(),
  children: childrenTo(4),
  id: nodeId.optional(),
  parentId: nodeId.optional(),
  dropId: nodeId.optional(),
  from: nodeId.optional(),
  to: nodeId.optional(),
  edgeKind: z.enum(EDGE_KINDS).optional(),
  note: prose(LIMITS.note).optional(),
  reason: prose(LIMITS.summary).optional(),
  unarchive: z.boolean().optional(),
  actor: line(LIMITS.title).optional(),
  expectedRevision: z.int().min(1).optional(),
})
export type Command = z.output<typeof Command>
export type CommandInput = z.input<typeof Command>

export const RecordArguments = Command.extend({ action: z.enum(RECORD_ACTIONS) })

export const ReadArguments = z.strictObject({
  action: z.enum(READ_ACTIONS).default('overview'),
  query: z.string().max(2000).optional(),
  id: nodeId.optional(),
  focus: nodeId.optional(),
  actor: z.string().optional(),
  limit: z.int().min(1).max(20).optional(),
  depth: z.int().min(1).max(8).optional(),
  archived: z.boolean().optional(),
  scope: z.enum(['workspace', 'goal']).default('workspace'),
})
export type ReadArguments = z.output<typeof ReadArguments>

const workspace = z.string().max(4096)
const flag = z.union([z.boolean(), z.stringbool()]).default(false)
const forTools = { doors: ['tool'] } as const
/** The handler parses the arguments, so that it can say why one of explore_tree's is not supported. */
const toolCall = { ...action<{ text: string }>(forTools)({}), input: z.record(z.string(), z.unknown()) }

/** While the feature is off, all but `research/switches` answer 409 `research-off`. */
export const researchRoutes = {
  /** Extracted steps, actions and artifacts come only with `activity`. */
  research: query<ResearchTree>()({ workspace, activity: flag }),
  /** The newest first. Extraction is listed only with `automatic`. */
  'research/history': query<{ entries: HistoryEntry[] }>()({ workspace, id: id.optional(), automatic: flag, limit: count.default(50) }),
  /** The user's change, in the words of `explore_tree_record`. `seq` is its journal entry, unless it changed nothing. */
  'research/change': action<{ id: string; seq?: number }>()({ workspace, command: Command }),
  'research/undo': action<{ seq?: number }>()({ workspace, seq: count }),
  /** Reads the workspace's `.explore-tree/`. */
  'research/import': action<Imported>()({ workspace }),

  'research/read': toolCall,
  'research/record': toolCall,
  /** What to tell the calling conversation at the start of a turn, if anything. */
  'research/brief': action<{ text?: string }>(forTools)({ workspace, prompt: z.string() }),
  /** Answers as soon as the settings differ from these. */
  'research/switches': action<Switches>(forTools)({ enabled: z.boolean(), brief: z.boolean() }),
}

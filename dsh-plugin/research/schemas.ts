import {
  CLOSE_REASONS, EDGE_KINDS, KINDS, PRIORITIES, READ_ACTIONS, RECORD_ACTIONS, REF_KINDS, RESOLVERS, STATUSES,
} from '../../shared-format/research/model.ts'

// These are in every request of every conversation. They depend on nothing, not even the language, so that the provider's cache holds.

const string = { type: 'string' }
const integer = { type: 'integer' }
const boolean = { type: 'boolean' }
const oneOf = (values: readonly string[]): object => ({ type: 'string', enum: values })
const described = (description: string, schema: object = string): object => ({ ...schema, description })

export const READ_TOOL = {
  name: 'explore_tree',
  description: 'Read the research tree that all conversations and subagents of this workspace share: goals, hypotheses, evidence, dead ends. '
    + 'In an investigation, call frontier before trying a new approach: it says what has failed and why, and what is worth doing next.',
  parameters: {
    type: 'object',
    properties: {
      action: described('Default overview', oneOf(READ_ACTIONS)),
      query: described('Words to find; for frontier, what you plan to try'),
      id: described('Node id, such as n12'),
      focus: string,
      limit: integer,
      depth: integer,
      archived: boolean,
      scope: oneOf(['workspace', 'goal']),
    },
  },
} as const

export const RECORD_TOOL = {
  name: 'explore_tree_record',
  description: 'Write to the shared research tree. Record what a later conversation should know, above all an approach that failed: '
    + 'kind dead_end, with why in summary. add takes kind and title; link takes from and to; the rest take id. merge folds dropId into id; '
    + 'promote makes a topic.',
  parameters: {
    type: 'object',
    properties: {
      action: oneOf(RECORD_ACTIONS),
      id: string,
      kind: oneOf(KINDS),
      title: described('One sentence'),
      summary: string,
      parentId: described('Omit for your current place; "" for the top level'),
      children: described('For add: nodes with the same fields', { type: 'array', items: { type: 'object' } }),
      status: oneOf(STATUSES),
      closeReason: oneOf(CLOSE_REASONS),
      resolutionBy: oneOf(RESOLVERS),
      reason: string,
      confidence: described('0 to 1', { type: 'number' }),
      priority: oneOf(PRIORITIES),
      tags: { type: 'array', items: string },
      refs: { type: 'array', items: { type: 'object', properties: { kind: oneOf(REF_KINDS), value: string, label: string } } },
      from: string,
      to: string,
      edgeKind: oneOf(EDGE_KINDS),
      note: string,
      dropId: string,
      digest: string,
      unarchive: boolean,
      expectedRevision: described('Fail unless nodeVersion is this', integer),
      stepId: string,
      actor: string,
    },
    required: ['action'],
  },
} as const

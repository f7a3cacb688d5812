import type { Context } from '@deepseek-ai/cordis'
import { LEVELS } from '../../shared-format/model.ts'
import { agentWords } from '../../shared-format/words/agent.ts'
import { registerCommand, registerTool } from '../dsh/tools.ts'
import { writeAsAgent } from '../dsh/write-as-agent.ts'
import { systemLanguage } from '../problems.ts'
import type { Dispatch } from './request.ts'

// It goes with every request to the model, so it is short and never changes.
const MIND_TREE = {
  name: 'mind_tree',
  description: 'Show a conversation of this workspace as a tree of turns and branches. Returns up to 40,000 characters, or writes all of it to a file.',
  parameters: {
    type: 'object',
    properties: {
      sessionId: { type: 'string', description: 'Default: this conversation.' },
      format: { type: 'string', enum: ['outline', 'titles', 'mindmap', 'canvas', 'json'], description: 'Default: outline. mindmap is Mermaid; canvas is for Obsidian.' },
      view: {
        type: 'string',
        enum: ['tree', 'conversation', 'lineage', 'forest'],
        description: 'Default: tree, with every branch. lineage: ancestors and descendants. forest: the whole workspace.',
      },
      level: { type: 'string', enum: LEVELS, description: 'Default: compact.' },
      writeTo: { type: 'string', description: 'A file path.' },
    },
  },
}

export function openAgentDoors(ctx: Context, dispatch: Dispatch): void {
  registerTool(ctx, dispatch, {
    ...MIND_TREE,
    route: 'agent/mind-tree',
    show: async ({ text, writeTo }, execution) => (writeTo ? `Wrote ${text.length} characters to ${await writeAsAgent(ctx, execution, writeTo, text)}` : text),
  })
  const words = agentWords[systemLanguage()]
  registerCommand(ctx, dispatch, { name: 'tree', description: words.tree, hint: words.treeHint, route: 'agent/tree' })
  registerCommand(ctx, dispatch, { name: 'fork', description: words.fork, hint: words.forkHint, route: 'agent/fork' })
  registerCommand(ctx, dispatch, { name: 'clone', description: words.clone, hint: words.cloneHint, route: 'agent/clone' })
  registerCommand(ctx, dispatch, { name: 'bring-back', description: words.bringBack, hint: words.bringBackHint, route: 'agent/bring-back' })
}

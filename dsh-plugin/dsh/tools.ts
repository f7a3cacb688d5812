import type { Context } from '@deepseek-ai/cordis'
import type { Output, RouteName } from '../../shared-format/contract/index.ts'
import { type Dispatch, outputOf, type RouteRequest } from '../doors/request.ts'
import { causeOf } from '../problems.ts'
import { claimName } from './names.ts'

export interface Agent {
  ctx?: Context
  session: { id: string; header: { cwd?: string } }
}

/** What DSH passes to a tool beside its arguments. */
export interface Execution {
  agent?: Agent
  signal: AbortSignal
}

export interface Tool<Name extends RouteName> {
  name: string
  description: string
  /** JSON Schema. DSH does not check the arguments against it; the route's contract does. */
  parameters: object
  /** It gets the arguments as its input, and must be open to the door `tool`. */
  route: Name
  /** What the model is shown. By default the route's `text`, or else its JSON. */
  show?(output: Output<Name>, execution: Execution): string | Promise<string>
}

export interface Command {
  name: string
  description: string
  hint?: string
  /** It gets `{ command, line }`, the name in use and what was typed after it, answers `{ text }`, and must be open to the door `command`. */
  route: RouteName
}

async function call(dispatch: Dispatch, request: RouteRequest, signal: AbortSignal): Promise<{ text?: string }> {
  return outputOf(await dispatch(request, signal)) as { text?: string }
}

/** Returns the undo. Beside a plugin that has the same name, the tool is `grove_<name>`. */
export function registerTool<Name extends RouteName>(ctx: Context, dispatch: Dispatch, tool: Tool<Name>): () => void {
  return claimName(ctx, 'tools', tool.name, 'grove_', name => ({
    name,
    description: tool.description,
    parameters: tool.parameters,
    output: { schema: { type: 'string' }, render: (_: unknown, text: string) => [{ type: 'text', text }] },
    // DSH shows the model a thrown error as a failed call.
    async execute(parameters: unknown, execution: Execution) {
      const request = { name: tool.route, door: 'tool', sessionId: execution.agent?.session.id, input: JSON.stringify(parameters ?? {}) } as const
      const output = await call(dispatch, request, execution.signal)
      return tool.show?.(output, execution) ?? output.text ?? JSON.stringify(output)
    },
  }))
}

/** Returns the undo. Beside a plugin that has the same name, the command is `/grove-<name>`. */
export function registerCommand(ctx: Context, dispatch: Dispatch, { name: wanted, description, hint, route }: Command): () => void {
  return claimName(ctx, 'commands', wanted, 'grove-', name => ({
    name,
    description,
    ...(hint && { input: { hint } }),
    handler: ({ agent, rawInput, signal }: { agent: Agent; rawInput: string; signal: AbortSignal }) =>
      call(dispatch, { name: route, door: 'command', sessionId: agent.session.id, input: JSON.stringify({ command: name, line: rawInput.trim() }) }, signal)
        .then(({ text }) => ({ kind: 'success', text }), (error: unknown) => ({ kind: 'error', text: error instanceof Error ? error.message : causeOf(error) })),
  }))
}

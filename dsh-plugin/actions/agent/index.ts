import type { agentRoutes } from '../../../shared-format/contract/agent.ts'
import type { Caller, Handlers, Host } from '../host.ts'
import { bringBackCommand } from './bring-back.ts'
import { cloneCommand, forkCommand } from './fork.ts'
import { mindTree } from './mind-tree.ts'
import { treeCommand } from './tree.ts'

export function agentHandlers(host: Host): Handlers<typeof agentRoutes> {
  const handlerOf = (run: typeof treeCommand) => async ({ command, line }: { command: string; line: string }, caller: Caller) =>
    ({ text: await run(host, caller, caller.sessionId ?? '', command, line) })
  return {
    'agent/mind-tree': (input, caller) => mindTree(host, caller, input),
    'agent/tree': handlerOf(treeCommand),
    'agent/fork': handlerOf(forkCommand),
    'agent/clone': handlerOf(cloneCommand),
    'agent/bring-back': handlerOf(bringBackCommand),
  }
}

import type { branchingRoutes } from '../../../shared-format/contract/branching.ts'
import type { Handlers, Host } from '../host.ts'
import { peerHandlers } from '../owner.ts'
import { ask } from './ask.ts'
import { deleteSubtree, trashLeftovers } from './delete.ts'
import { fanOut } from './fan-out.ts'
import { clone, fork } from './fork.ts'
import { archive, planSubtree } from './subtree.ts'

export function branchingHandlers(host: Host): Handlers<typeof branchingRoutes> {
  // What cannot be moved now is left for the next start, or for the purge.
  trashLeftovers(host).catch(() => undefined)
  return {
    ...peerHandlers(host),
    fork: (input, caller) => fork(host, caller, input),
    ask: (input, caller) => ask(host, caller, input),
    'fan-out': (input, caller) => fanOut(host, caller, input),
    clone: (input, caller) => clone(host, caller, input),
    subtree: ({ sessionId }, caller) => planSubtree(host, caller, sessionId),
    archive: ({ sessionId }, caller) => archive(host, caller, sessionId, true),
    unarchive: ({ sessionId }, caller) => archive(host, caller, sessionId, false),
    delete: (input, caller) => deleteSubtree(host, caller, input),
  }
}

import type { branchingRoutes } from '../../../shared-format/contract/branching.ts'
import type { Handlers, Host } from '../host.ts'
import { peerHandlers } from '../owner.ts'

export const branchingHandlers = (host: Host): Handlers<typeof branchingRoutes> => peerHandlers(host) as Handlers<typeof branchingRoutes>

import type { branchingRoutes } from '../../../shared-format/contract/branching.ts'
import type { Handlers, Host } from '../host.ts'

export const branchingHandlers = (host: Host): Handlers<typeof branchingRoutes> => (host && {}) as Handlers<typeof branchingRoutes>

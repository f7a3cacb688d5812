import type { agentRoutes } from '../../../shared-format/contract/agent.ts'
import type { Handlers, Host } from '../host.ts'

export const agentHandlers = (host: Host): Handlers<typeof agentRoutes> => (host && {}) as Handlers<typeof agentRoutes>

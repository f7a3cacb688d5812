import type { researchRoutes } from '../../shared-format/contract/research.ts'
import type { Handlers, Host } from '../actions/host.ts'

export const researchHandlers = (host: Host): Handlers<typeof researchRoutes> => (host && {}) as Handlers<typeof researchRoutes>

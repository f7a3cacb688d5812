import type { bringBackRoutes } from '../../../shared-format/contract/bring-back.ts'
import type { Handlers, Host } from '../host.ts'

export const bringBackHandlers = (host: Host): Handlers<typeof bringBackRoutes> => (host && {}) as Handlers<typeof bringBackRoutes>

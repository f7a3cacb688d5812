import type { readingRoutes } from '../../../shared-format/contract/reading.ts'
import type { Handlers, Host } from '../host.ts'

export const readingHandlers = (host: Host): Handlers<typeof readingRoutes> => (host && {}) as Handlers<typeof readingRoutes>

import type { IncomingMessage, ServerResponse } from 'node:http'
import type { LogServices } from '../logs/sources.ts'

/** What the worker may ask of DSH. Arguments and results cross a thread boundary, so they are plain data. */
export type DshPort = LogServices

export interface WebRoute {
  /** A prefix, without a trailing slash. */
  path: string
  handle(request: IncomingMessage, response: ServerResponse): void
  /** Hears the server's loopback address once it listens, and nothing when it has stopped. */
  onOrigin(origin: string | undefined): void
}

import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { routeWords } from '../../../shared-format/words/routes.ts'
import type { Caller, Host } from '../host.ts'
import { freshSession } from '../locate.ts'
import { exportFile } from '../reading/export.ts'
import { shown } from './text.ts'

export async function mindTree(host: Host, caller: Caller, input: Parsed<'agent/mind-tree'>): Promise<Output<'agent/mind-tree'>> {
  const own = await freshSession(host, caller.sessionId ?? '', caller)
  const sessionId = input.sessionId || own.header.id
  const { header } = sessionId === own.header.id ? own : await freshSession(host, sessionId, caller)
  // The same answer as for no session at all, so that nothing is learnt of other workspaces.
  if (header.cwd !== own.header.cwd) throw new RouteError(404, 'session-not-found', routeWords[caller.language].noSession(sessionId))
  const { text } = await exportFile(host, { sessionId, format: input.format, scope: input.view, level: input.level }, caller)
  return input.writeTo ? { text, writeTo: input.writeTo } : { text: shown(text, caller) }
}

import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createDsh, type Dsh } from '../harness/dsh.ts'
import { groveFetch, groveStatus, nameVault, notesOf, readVault } from '../harness/grove.ts'
import { packedPlugin } from '../harness/pack.ts'
import { root } from '../harness/paths.ts'
import { until } from '../harness/until.ts'

export const STAND_IN = join(root, 'test/contract/stand-in/main.ts')

export type Host = Awaited<ReturnType<typeof createHost>>

/** A DSH with the packed plugin and a vault, not yet started. */
export async function createHost(options: Parameters<typeof createDsh>[0]) {
  const dsh: Dsh = await createDsh(options)
  const vault = nameVault(dsh.home, join(dsh.folder, 'vault'), { language: 'en' })
  await dsh.install(packedPlugin().tarball)

  /** A route's answer by the token, with its HTTP status beside its own fields. */
  async function grove(route: string, input: object = {}) {
    const response = await groveFetch(dsh, route, { method: 'POST', body: JSON.stringify({ requestId: randomUUID(), ...input }) })
    return { ...await response.json(), status: response.status }
  }

  return {
    dsh,
    vault,
    grove,
    app: dsh.workspace('app'),
    async start() {
      await dsh.start()
      await until(async () => (await groveStatus(dsh)).state !== 'syncing')
    },
    branchOf: async (sessionId: string) => (await grove('lineage', { sessionId })).branch,
    note: (sessionId: string): string => notesOf(readVault(vault), sessionId)[0] ?? '',
    /** The prompts in DSH's own reading of the log, inherited ones too. */
    prompts: async (sessionId: string): Promise<string[]> =>
      (await dsh.history(sessionId)).filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user').map(({ data }) => data.content[0].text),
    /** A draft belongs to no session. */
    lastRequest: (sessionId?: string) => dsh.model.requests.findLast(request => request.kind === 'chat' && request.sessionId === sessionId)!,
    archived: (): string[] => JSON.parse(readFileSync(join(dsh.home, 'storages/workspace.json'), 'utf8')).global.archivedSessionIds,
    /** What the stand-in has refused, and what Grove has complained of, since the last start. */
    complaints: (): string[] => dsh.output.split('\n').filter(line => /^(BREACH|grove):/.test(line)),
  }
}

import { randomUUID } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../harness/dsh.ts'
import { groveFetch } from '../harness/grove.ts'
import { readBatches } from '../harness/log-file.ts'

/** A route's answer, with its HTTP status beside its own fields. */
export type Answer = { status: number, sessionId: string, error?: { code: string, message: string } } & Record<string, unknown>

async function answerOf(response: Response): Promise<Answer> {
  if (response.status >= 500) throw new Error(`HTTP ${response.status}: ${await response.text()}`)
  return { ...await response.json() as Answer, status: response.status }
}

const bodyOf = (input: object): string => JSON.stringify({ requestId: randomUUID(), ...input })

/** As Obsidian calls it. */
export const byToken = async (dsh: Dsh, route: string, input: object = {}): Promise<Answer> =>
  answerOf(await groveFetch(dsh, route, { method: 'POST', body: bodyOf(input), headers: { 'accept-language': 'en' } }))

/** As DSH's own page calls it. */
export const byPage = async (dsh: Dsh, route: string, input: object = {}): Promise<Answer> =>
  answerOf(await fetch(`${dsh.origin}/api/dsh-grove?route=${route}`, { method: 'POST', body: bodyOf(input), headers: { 'content-type': 'application/json', ...dsh.login() } }))

/** Each stored log's path, by session id. */
export function storedLogs(home: string): Record<string, string> {
  const files = readdirSync(join(home, 'sessions'), { recursive: true, encoding: 'utf8' }).filter(path => path.endsWith('.zstd'))
  return Object.fromEntries(files.map(path => [path.split(/[\\/]/)[1]!, join(home, 'sessions', path)]))
}

/** The human prompts in a session's log on disk, inherited ones too. */
export function promptsIn(home: string, sessionId: string): string[] {
  const rows = readBatches<{ type: string, data: { source: { kind: string }, content: { text: string }[] } }>(storedLogs(home)[sessionId]!).flat()
  return rows.filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user').map(({ data }) => data.content[0]!.text)
}

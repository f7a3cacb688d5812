import { readdirSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { replaceFile } from '../../dsh-plugin/files.ts'
import type { Status } from '../../shared-format/status.ts'
import type { Dsh } from './dsh.ts'
import { writeFiles } from './paths.ts'

/** Makes an empty vault and names it in Grove's settings, as a user would. */
export function nameVault(home: string, vault: string, settings: object = {}): string {
  writeFiles(join(vault, '.obsidian'), {})
  writeFiles(join(home, 'grove'), {})
  // In one step, since a running Grove would report a half-written file.
  replaceFile(join(home, 'grove/settings.json'), `${JSON.stringify({ vault, ...settings }, null, 2)}\n`)
  return vault
}

/** Every file in a vault by its path with forward slashes, as Obsidian sees it: without hidden ones. */
export function readVault(vault: string): Record<string, string> {
  const paths = readdirSync(vault, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => relative(vault, join(entry.parentPath, entry.name)).split(sep).join('/'))
    .filter(path => !/(^|\/)\./.test(path))
  return Object.fromEntries(paths.sort().map(path => [path, readFileSync(join(vault, path), 'utf8')]))
}

/** The Markdown files whose `grove_session` property is this session. */
export function notesOf(files: Record<string, string>, sessionId: string): string[] {
  const property = new RegExp(`^grove_session: ["']?${sessionId}["']?$`, 'm')
  return Object.entries(files).filter(([path, text]) => path.endsWith('.md') && property.test(text)).map(([, text]) => text)
}

/** Calls a route under /grove/v1/ the way the Obsidian plugin does: with the address and token that the host published. */
export function groveFetch({ home, pid }: Dsh, route: string, init: RequestInit = {}): Promise<Response> {
  const { origin, token } = JSON.parse(readFileSync(join(home, `grove/hosts/${pid}.json`), 'utf8')) as Record<string, string>
  return fetch(`${origin}/grove/v1/${route}`, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } })
}

export async function groveStatus(dsh: Dsh): Promise<Status> {
  const response = await groveFetch(dsh, 'status')
  if (!response.ok) throw new Error(`status: HTTP ${response.status} ${await response.text()}`)
  return await response.json() as Status
}

import * as z from 'zod'
import type { Settings } from '../settings.ts'
import type { Status } from '../status.ts'
import { action, count, id, query } from './route.ts'

/** What this DSH lets Grove do. */
export type Features = Record<'sessions' | 'workspaces' | 'model' | 'tools' | 'commands', boolean>

/** What Grove found in the running DSH. It is for pasting into a bug report, so it holds no token, path or conversation text. */
export interface HostReport {
  /** Name and version of the package that was started. */
  program?: string
  node: string
  electron?: string
  system: string
  /** Whether Grove reads the logs as files, or through DSH's services. */
  logs: 'files' | 'services'
  /** A door that is not mounted is left out. */
  doors: { token?: 'http' | 'https'; page?: 'login' | 'same-origin' }
  /** Each thing that Grove does, with the members of DSH's services that it uses and those that it lacks. */
  probes: { feature: string; found: string[]; missing: string[] }[]
  /** Tools and commands. `got` differs where another plugin has the name, and is left out if DSH refused it. */
  names: { service: 'tools' | 'commands'; wanted: string; got?: string }[]
}

/** Vault paths. One is missing if its file is not written, or was deleted. */
export interface VaultFiles {
  vault?: string
  /** With `anchor`, the turn that was asked for. */
  note?: string
  anchor?: string
  canvas?: string
  mindmap?: string
  outline?: string
  forest?: string
}

const path = z.string().min(1).max(4096)

export const hostRoutes = {
  status: query<Status>()({}),
  features: query<{ version: string; generation: '0.1' | '0.2'; features: Features; host: HostReport; sqlite: { version: string; fts5: boolean } }>()({}),

  settings: query<{ settings: Settings; file: string }>({ doors: ['page'], verbatim: true })({}),
  /** Changes the keys that are given. `null` puts one back to its default. */
  'settings/save': action<{ settings: Settings }>({ doors: ['page'], verbatim: true })({ changes: z.record(z.string(), z.unknown()) }),
  /** The vaults that Obsidian knows, and how many files all history, or the last 30 days, would make. */
  vaults: query<{ vaults: { path: string; name: string }[]; files: { all: number; recent: number } }>({ doors: ['page'], verbatim: true })({}),
  /** Copies the Obsidian plugin into the vault. The user still has to enable it there. */
  'vault/install-plugin': action<{ folder: string }>({ doors: ['page'] })({}),

  'vault/files': query<VaultFiles>({ verbatim: true })({ sessionId: id, turn: count.optional() }),
  /** What one of Grove's files shows. All are missing for any other file. */
  'vault/locate': query<{ treeId?: string; sessionId?: string; workspace?: string }>()({ path }),
  /** Every file that has unsaved edits in this `client`. Grove does not write them until they are left out of a later call, or `ms` have passed. */
  'vault/hold': action<{ ms: number }>()({ client: id, paths: z.array(path).max(1000) }),
  /** Has Grove look for renamed files now, and not at its next round. */
  'vault/renamed': action<object>()({}),
  /** Writes deleted files again: those of one tree, or all. */
  'vault/restore': action<{ paths: string[] }>()({ sessionId: id.optional() }),
  /** Ends a pause by leaving the files that vanished deleted. */
  'vault/resume': action<{ paths: string[] }>()({}),
  'vault/remove-excluded': action<{ paths: string[]; trash: string }>({ doors: ['page'] })({}),
}

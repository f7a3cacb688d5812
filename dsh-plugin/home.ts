import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Where things are in one DSH home. */
export interface Home {
  root: string
  sessions: string
  workspaces: string
  /** Grove's own folder. */
  grove: string
  settings: string
  templates: string
  hosts: string
}

export const absolute = (path: string): string => resolve(path.replace(/^~(?=$|[\\/])/, homedir))

/** DSH's rule: `$DSH_HOME` unless it is blank, else `~/.dsh`. */
export function findHome(folder = process.env.DSH_HOME): Home {
  const root = absolute(folder?.trim() ? folder : '~/.dsh')
  const grove = join(root, 'grove')
  return {
    root,
    sessions: join(root, 'sessions'),
    workspaces: join(root, 'storages', 'workspace.json'),
    grove,
    settings: join(grove, 'settings.json'),
    templates: join(grove, 'templates'),
    hosts: join(grove, 'hosts'),
  }
}

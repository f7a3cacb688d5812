import { homedir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod'
import { readText, statIfThere } from '../files.ts'

const ObsidianConfig = z.object({ vaults: z.record(z.string(), z.object({ path: z.string(), ts: z.number().catch(0) })) })

function configFolders(): string[] {
  const home = homedir()
  if (process.platform === 'darwin') return [join(home, 'Library/Application Support')]
  if (process.platform === 'win32') return [process.env.APPDATA ?? join(home, 'AppData/Roaming')]
  return [process.env.XDG_CONFIG_HOME || join(home, '.config'), join(home, '.var/app/md.obsidian.Obsidian/config'), join(home, 'snap/obsidian/current/.config')]
}

/** The vaults that Obsidian has opened on this machine and that are still there, the most recent first. */
export function knownVaults(): string[] {
  const vaults = configFolders().flatMap(folder => {
    try {
      return Object.values(ObsidianConfig.parse(JSON.parse(readText(join(folder, 'obsidian', 'obsidian.json')))).vaults)
    } catch {
      // Obsidian is not installed that way. The user can still type a path.
      return []
    }
  })
  return [...new Set(vaults.sort((a, b) => b.ts - a.ts).map(({ path }) => path))].filter(path => statIfThere(path)?.isDirectory())
}

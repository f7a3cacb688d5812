import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { copyFile } from '../files.ts'

/** Copies the Obsidian plugin that is shipped beside this file into the vault, and returns its folder there. Enabling it is the user's to do. */
export function installObsidianPlugin(vault: string): string {
  // A vault's configuration folder can have another name.
  const renamed = readdirSync(vault).find(name => name.startsWith('.') && existsSync(join(vault, name, 'app.json')))
  const folder = join(vault, existsSync(join(vault, '.obsidian')) ? '.obsidian' : (renamed ?? '.obsidian'), 'plugins', 'dsh-grove')
  const shipped = fileURLToPath(new URL('./obsidian', import.meta.url))
  for (const name of readdirSync(shipped)) copyFile(join(shipped, name), join(folder, name))
  return folder
}

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Grove, openGrove } from '../../grove.ts'
import { absolute, findHome, type Home } from '../../home.ts'
import { logRootOf } from '../../logs/log-root.ts'
import { fileSource } from '../../logs/sources.ts'
import { StoreLost } from '../../store/damage.ts'
import { words } from './terminal.ts'

export interface HomeOptions {
  home?: string
  vault?: string
}

export function requireHome(options: HomeOptions): Home {
  const home = findHome(options.home)
  if (![home.sessions, home.grove, join(home.root, 'profiles')].some(existsSync)) throw new Error(words.noHome(home.root))
  return home
}

/** Runs `work` on the DSH home that the options name, reading its logs without DSH. */
export async function withGrove<Result>(options: HomeOptions, work: (grove: Grove) => Promise<Result>, repairs = 2): Promise<Result> {
  const home = requireHome(options)
  const root = logRootOf(home)
  if (root === undefined) throw new Error(words.otherBackend)
  const grove = openGrove(home, fileSource(root), { vault: options.vault && absolute(options.vault) })
  try {
    return await work(grove)
  } catch (error) {
    if (repairs === 0 || !(error instanceof StoreLost)) throw error
  } finally {
    grove.close()
  }
  // Opening again is what mends a damaged database.
  return withGrove(options, work, repairs - 1)
}

/** Brings the forest up to date and writes no file. */
export async function readLogs({ library, forest }: Grove, onProgress?: (done: number, total: number) => void): Promise<void> {
  const { removed, families } = await library.scan()
  const logs = families.flat()
  const changed = [...removed]
  for (const [done, log] of logs.entries()) {
    onProgress?.(done, logs.length)
    changed.push((await library.read(log)) ?? '')
  }
  forest.update(changed.filter(Boolean))
}

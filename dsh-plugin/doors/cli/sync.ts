import type { Grove } from '../../grove.ts'
import { catchUpResearch } from '../../research/follow.ts'
import { createSync, type Sync } from '../../sync.ts'
import { acceptDeleted, removeExcluded, restoreDeleted } from '../../vault/mending.ts'
import type { Vault } from '../../vault/vault.ts'
import { type HomeOptions, readLogs, withGrove } from './open-home.ts'
import { complain, reporter, say, words } from './terminal.ts'

/** Long enough for a file that was just saved to go quiet. */
const PATIENCE_MS = 6000

function withVault(options: HomeOptions, work: (sync: Sync, vault: Vault, grove: Grove) => Promise<void>): Promise<void> {
  return withGrove(options, async grove => {
    grove.events.on('status', reporter())
    catchUpResearch(grove)
    const sync = createSync(grove)
    try {
      const vault = sync.vault()
      if (!vault) throw new Error(sync.status().problems[0]?.message ?? words.noVault)
      await work(sync, vault, grove)
    } finally {
      sync.close()
    }
  })
}

async function bringUpToDate(sync: Sync, vault: Vault): Promise<void> {
  const files = await sync.settle(PATIENCE_MS)
  const { state, sessions, problems } = sync.status()
  if (state !== 'paused') say(words.synced(sessions, files, vault.root))
  if (state === 'waiting') complain(words.stillWaiting)
  if (state === 'paused' || problems.some(({ code }) => code === 'write' || code === 'settings')) process.exitCode = 1
}

export function syncVault(options: HomeOptions & { watch?: boolean }): Promise<void> {
  return withVault(options, async (sync, vault) => {
    if (options.watch) {
      const interrupted = new AbortController()
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupted.abort())
      say(words.watching(vault.root))
      return sync.watch(interrupted.signal)
    }
    if (vault.state() === 'standby') throw new Error(words.inUse)
    await bringUpToDate(sync, vault)
  })
}

/** Makes a change to the records, and then writes what follows from it, unless a running DSH is going to. */
function mend(options: HomeOptions, change: (vault: Vault, grove: Grove) => string | Promise<string>): Promise<void> {
  return withVault(options, async (sync, vault, grove) => {
    if (!vault.shelves.disk.isThere()) throw new Error(words.notFolder(vault.root))
    say(await change(vault, grove))
    if (vault.state() !== 'standby') await bringUpToDate(sync, vault)
  })
}

export const restore = (filter: string | undefined, options: HomeOptions): Promise<void> =>
  mend(options, ({ shelves }) => words.restored(restoreDeleted(shelves, ({ path }) => path.toLowerCase().includes(filter?.toLowerCase() ?? '')).length))

export const resume = (options: HomeOptions): Promise<void> => mend(options, ({ shelves }) => words.resumed(acceptDeleted(shelves).length))

export const takeOutExcluded = (options: HomeOptions): Promise<void> =>
  mend(options, async (vault, grove) => {
    await readLogs(grove)
    const { paths, trash } = removeExcluded(vault.shelves, grove)
    return words.removed(paths.length, trash)
  })

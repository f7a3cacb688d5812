import { realpath } from 'node:fs/promises'
import { type App, FileSystemAdapter } from 'obsidian'
import type { Language } from '../../shared-format/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import type { Status } from '../../shared-format/status.ts'
import { obsidianWords } from '../../shared-format/words/obsidian.ts'
import { type Address, loopbackOrigin, publishedAddresses, usualHome } from './addresses.ts'
import { post } from './post.ts'
import { readSecret } from './secrets.ts'

export interface Online {
  online: true
  address: Address
  status: Status
  /** Whether it writes this vault. Unknown if it names a folder that does not exist here, as it does from WSL or another computer. */
  isOurs?: boolean
}

export type Link = Online | { online: false; reason: string }

const PATIENCE_MS = 10_000

async function isThisVault({ vault: { adapter } }: App, vault: string | undefined): Promise<boolean | undefined> {
  if (vault === undefined || !(adapter instanceof FileSystemAdapter)) return undefined
  return Promise.all([realpath(vault), realpath(adapter.getBasePath())]).then(([theirs, ours]) => theirs === ours, () => undefined)
}

async function tryAddress(app: App, language: Language, given: Address): Promise<Link> {
  const words = obsidianWords[language].offline
  const origin = loopbackOrigin(given.origin)
  if (!origin) return { online: false, reason: words.address(given.origin) }
  if (!given.token) return { online: false, reason: words.noToken }
  const address = { origin, token: given.token }
  try {
    const status = await post(address, language, 'status', {}, AbortSignal.timeout(PATIENCE_MS)) as Status
    if (Array.isArray(status.problems)) return { online: true, address, status, isOurs: await isThisVault(app, status.vault) }
  } catch (error) {
    if (error instanceof RouteError && error.status !== 0 && error.code !== 'not-grove') return { online: false, reason: error.message }
  }
  return { online: false, reason: words.silent(origin) }
}

/** The typed address if there is one. Otherwise the running DSH that writes this vault, and among equals the `current` one. */
export async function findHost(app: App, language: Language, current?: Address): Promise<Link> {
  const typed = readSecret(app, 'address')
  const addresses = typed ? [{ origin: typed, token: readSecret(app, 'token') }] : await publishedAddresses(readSecret(app, 'home') || usualHome())
  const links = await Promise.all(addresses.map(address => tryAddress(app, language, address)))
  const rank = (link: Link): number => (link.online ? 1 + (link.isOurs ? 2 : 0) + (link.address.token === current?.token ? 1 : 0) : 0)
  return links.sort((a, b) => rank(b) - rank(a))[0] ?? { online: false, reason: obsidianWords[language].offline.off }
}

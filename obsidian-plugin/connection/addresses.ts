import { readdir, readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'

export interface Address {
  origin: string
  token: string
}

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/

/** The origin of an address on this computer, and nothing for any other: the token and the user's text travel unencrypted. */
export function loopbackOrigin(address: string): string | undefined {
  try {
    const url = new URL(address.includes('://') ? address : `http://${address}`)
    return url.protocol === 'http:' && LOOPBACK.test(url.hostname) ? url.origin : undefined
  } catch {
    return undefined
  }
}

/** DSH's rule: `$DSH_HOME` unless it is blank, else `~/.dsh`. */
export const usualHome = (): string => process.env.DSH_HOME?.trim() || join(homedir(), '.dsh')

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as { code?: string }).code === 'EPERM'
  }
}

async function readAddress(file: string): Promise<Address[]> {
  const { origin, token } = JSON.parse(await readFile(file, 'utf8')) as Record<string, unknown>
  return typeof origin === 'string' && typeof token === 'string' ? [{ origin, token }] : []
}

/** What the running DSH processes of a home have published. */
export async function publishedAddresses(home: string): Promise<Address[]> {
  const folder = join(home.replace(/^~(?=$|[\\/])/, homedir), 'grove', 'hosts')
  // From inside Flatpak, or from outside WSL, DSH's process ids mean nothing.
  const seesProcesses = !process.env.FLATPAK_ID && !/^\\\\wsl[$.]/i.test(home)
  const names = await readdir(folder).catch(() => [])
  const live = names.filter(name => /^[1-9]\d*\.json$/.test(name) && (!seesProcesses || isRunning(parseInt(name))))
  return (await Promise.all(live.map(name => readAddress(join(folder, name)).catch(() => [])))).flat()
}

import { accessSync, constants, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Status } from '../../../shared-format/status.ts'
import type { Grove } from '../../grove.ts'
import type { Home } from '../../home.ts'
import { logRootOf } from '../../logs/log-root.ts'
import { causeOf } from '../../problems.ts'
import { checkVault } from '../../vault/check.ts'
import { type HostAddress, runningHosts } from '../host-address.ts'
import { ROUTE_PREFIX } from '../http.ts'
import { type HomeOptions, readLogs, requireHome, withGrove } from './open-home.ts'
import { say, words } from './terminal.ts'

type Finding = [mark: '✓' | '·' | '✗', text: string]

function checkInstall(home: Home): Finding {
  const folder = join(home.root, 'profiles')
  const profiles = existsSync(folder) ? readdirSync(folder).filter(name => existsSync(join(folder, name, 'node_modules', 'dsh-grove'))) : []
  return profiles.length > 0 ? ['✓', words.installedIn(profiles)] : ['·', words.notInstalled]
}

async function checkHost({ origin, token, pid }: HostAddress): Promise<Finding[]> {
  try {
    const response = await fetch(`${origin}${ROUTE_PREFIX}/status`, { headers: { authorization: `Bearer ${token}` }, signal: AbortSignal.timeout(10_000) })
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    const { problems } = (await response.json()) as Status
    return [['✓', words.hostIs(origin, pid)], ...problems.map(({ message }): Finding => ['✗', message])]
  } catch (error) {
    return [['✗', words.hostSilent(origin, causeOf(error))]]
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

async function checkFiles(grove: Grove): Promise<Finding[]> {
  await readLogs(grove)
  const { settings, language } = grove.configuration()
  const { vault } = settings
  const findings: Finding[] = [['✓', words.homeIs(grove.home.root, grove.library.sessions.size)]]
  if (!vault) findings.push(['✗', words.noVault])
  else {
    const { deleted } = checkVault(grove, vault, settings)
    if (existsSync(vault)) findings.push(isWritable(vault) ? ['✓', words.vaultIs(vault)] : ['✗', words.notWritable(vault)])
    if (deleted > 0) findings.push(['·', words.deleted(deleted)])
  }
  return [...findings, ...grove.problems.list(language).map(({ message }): Finding => ['✗', message])]
}

/** Changes nothing in the vault. Exits with 1 if anything is wrong. */
export async function doctor(options: HomeOptions): Promise<void> {
  const home = requireHome(options)
  const hosts = (await Promise.all(runningHosts(home).map(checkHost))).flat()
  const files = logRootOf(home) === undefined ? [] : await withGrove(options, checkFiles).catch((error: unknown): Finding[] => [['✗', causeOf(error)]])
  const findings: Finding[] = [checkInstall(home), ...files, ...(hosts.length > 0 ? hosts : [['·', words.noHost] satisfies Finding])]
  for (const line of new Set(findings.map(finding => finding.join(' ')))) say(line)
  if (findings.some(([mark]) => mark === '✗')) process.exitCode = 1
}

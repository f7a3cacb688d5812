import { accessSync, constants, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { version } from '../../../package.json'
import type { Output } from '../../../shared-format/contract/index.ts'
import { groupBy } from '../../../shared-format/group.ts'
import { RouteError, valueOf } from '../../../shared-format/route-error.ts'
import type { Problem } from '../../../shared-format/status.ts'
import { codeOf } from '../../files.ts'
import type { Grove } from '../../grove.ts'
import type { Home } from '../../home.ts'
import { logIn, sessionFolders } from '../../logs/log-folder.ts'
import { logRootOf } from '../../logs/log-root.ts'
import { presentPids } from '../../presence.ts'
import { causeOf } from '../../problems.ts'
import { checkVault } from '../../vault/check.ts'
import { type HostAddress, runningHosts } from '../host-address.ts'
import { ROUTE_PREFIX } from '../http.ts'
import { type HomeOptions, readLogs, requireHome, withGrove } from './open-home.ts'
import { say, words } from './terminal.ts'

type Finding = [mark: '✓' | '·' | '✗', text: string]

interface Checked {
  findings: Finding[]
  /** What of it is safe to paste in public. */
  report: Finding[]
}

const PATIENCE_MS = 30_000

function checkInstall(home: Home): Finding {
  const folder = join(home.root, 'profiles')
  const profiles = existsSync(folder) ? readdirSync(folder).filter(name => existsSync(join(folder, name, 'node_modules', 'dsh-grove'))) : []
  return profiles.length > 0 ? ['✓', words.installedIn(profiles)] : ['·', words.notInstalled]
}

const failures = (problems: Problem[]): Finding[] => problems.map(({ message }) => ['✗', message])

/** A problem's message may name a file, and so a conversation's title. */
const codesOf = (problems: Problem[]): Finding[] => [...groupBy(problems, ({ code }) => code)].map(([code, all]) => ['✗', `problem ${code} × ${all.length}`])

/** In the names of DSH's own code, whatever the language. */
function describeHost({ version, generation, sqlite, host }: Output<'features'>): Finding[] {
  const { program = 'DSH', node, electron, system, logs, doors, probes, names } = host
  return [
    ['·', `host: ${program}, API ${generation}, Grove ${version}, Node ${node}${electron ? ` in Electron ${electron}` : ''}, ${system}`],
    ['·', `logs: read through ${logs}`],
    [sqlite.fts5 ? '✓' : '✗', `sqlite: ${sqlite.version} ${sqlite.fts5 ? 'with' : 'without'} FTS5`],
    [doors.token === 'http' ? '✓' : '✗', `token-door: ${doors.token ?? 'not mounted'}`],
    [doors.page ? '✓' : '✗', `page-door: ${doors.page ?? 'not mounted'}`],
    ...probes.map(({ feature, found, missing }): Finding =>
      (missing.length > 0 ? ['✗', `${feature}: no ${missing.join(', ')}`] : ['✓', `${feature}: ${found.join(', ')}`])),
    [names.every(({ got }) => got) ? '✓' : '✗', `names: ${names.map(({ wanted, got }) => (got === wanted ? got : `${wanted} → ${got ?? 'refused'}`)).join(', ')}`],
  ]
}

async function checkHost({ origin, token, pid }: HostAddress): Promise<Checked> {
  async function get<Name extends 'status' | 'features'>(name: Name): Promise<Output<Name>> {
    const response = await fetch(`${origin}${ROUTE_PREFIX}/${name}`, { headers: { authorization: `Bearer ${token}` }, signal: AbortSignal.timeout(PATIENCE_MS) })
    return valueOf(response.status, await response.text()) as Output<Name>
  }

  try {
    const [{ problems }, features] = await Promise.all([get('status'), get('features')])
    const described = describeHost(features)
    const lacking = described.flatMap(([mark, text]) => (mark === '✗' ? text.split(':', 1) : []))
    return {
      findings: [['✓', words.hostIs(origin, pid)], ...(lacking.length > 0 ? [['✗', words.lacks(lacking)] satisfies Finding] : []), ...failures(problems)],
      report: [...described, ...codesOf(problems)],
    }
  } catch (error) {
    const code = error instanceof RouteError ? `HTTP ${error.status} ${error.code}` : codeOf((error as Error).cause) ?? (error as Error).name
    return { findings: [['✗', words.hostSilent(origin, causeOf(error))]], report: [['✗', `host: no answer over ${origin.split(':', 1)[0]}, ${code}`]] }
  }
}

function describeLogs(root: string | undefined): Finding {
  if (root === undefined) return ['·', 'stored logs: not files']
  const formats = groupBy(sessionFolders(root, () => undefined).flatMap(folder => logIn(folder) ?? []), ({ format }) => format)
  return ['·', `stored logs: ${[...formats].map(([format, all]) => `v${format} × ${all.length}`).sort().join(', ') || 'none'}`]
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

async function checkFiles(grove: Grove, hasHost: boolean): Promise<Checked> {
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
  // A running DSH reads the formats that this command cannot, and reports for itself those that are really broken.
  const problems = grove.problems.list(language).filter(({ code }) => code !== 'log' || !hasHost)
  return { findings: [...findings, ...failures(problems)], report: codesOf(problems) }
}

/** Changes nothing in the vault. Exits with 1 if anything is wrong. */
export async function doctor(options: HomeOptions): Promise<void> {
  const home = requireHome(options)
  const root = logRootOf(home)
  const addresses = runningHosts(home)
  const hosts = await Promise.all(addresses.map(checkHost))
  const files = root === undefined ? [] : [await withGrove(options, grove => checkFiles(grove, hosts.length > 0))
    .catch((error: unknown): Checked => ({ findings: [['✗', causeOf(error)]], report: [['✗', `files: ${codeOf(error) ?? 'failed'}`]] }))]
  const unreachable = presentPids(home).filter(pid => !addresses.some(address => address.pid === pid))
  const findings = [checkInstall(home), ...[...files, ...hosts].flatMap(checked => checked.findings), ...unreachable.map((pid): Finding => ['·', words.noAddress(pid)])]
  if (hosts.length + unreachable.length === 0) findings.push(['·', words.noHost])
  for (const line of new Set(findings.map(finding => finding.join(' ')))) say(line)

  const report: Finding[] = [
    ['·', `dsh-grove ${version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`],
    describeLogs(root),
    ['·', `running: ${hosts.length} with an address, ${unreachable.length} without`],
    ...[...files, ...hosts].flatMap(checked => checked.report),
  ]
  say(`\n${words.toReport}\n\n${report.map(finding => finding.join(' ')).join('\n')}`)
  if (findings.some(([mark]) => mark === '✗')) process.exitCode = 1
}

import { realpathSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import { release } from 'node:os'
import type { Context } from '@deepseek-ai/cordis'
import type { Features, HostReport } from '../../shared-format/contract/host.ts'
import { readText } from '../files.ts'
import { jsonlRoot } from './logs.ts'
import { claims } from './names.ts'
import { findService } from './services.ts'
import { doors } from './web-server.ts'

export interface Probed {
  generation: '0.1' | '0.2'
  features: Features
  host: HostReport
}

/** The members of DSH's services that each feature calls, on both generations and then on each. */
const NEEDS: Record<string, Partial<Record<'both' | Probed['generation'], string[]>>> = {
  logs: {
    both: ['sessions.get', 'sessions.flush'],
    '0.1': ['sessionPersistence.listSnapshots', 'sessionPersistence.readFrom', 'sessionPersistence.inspect'],
    '0.2': ['sessionPersistence.list', 'sessionPersistence.open', 'sessionQuery.observeSession'],
  },
  fork: {
    '0.1': ['apiProxy.sessions.fork', 'apiProxy.sessions.create', 'apiProxy.sessions.rename'],
    '0.2': ['sessionController.fork', 'sessionController.create', 'sessionController.rename', 'sessionController.updateQueue'],
  },
  ask: { '0.1': ['apiProxy.sessions.prompt'], '0.2': ['sessionController.prompt'] },
  'bring-back': { both: ['agents.get'], '0.1': ['apiProxy.sessions.models'], '0.2': ['sessionController.resolveAgent'] },
  model: { both: ['llm.stream'], '0.2': ['sessionQuery.readSurface'] },
  archive: {
    both: ['workspaceRegistry.archiveSession'],
    '0.1': ['workspaceRegistry.enqueueOperation', 'workspaceRegistry.setState'],
    '0.2': ['workspaceRegistry.unarchiveSession'],
  },
  sandbox: { both: ['sandboxPolicy.defaultMode'] },
  tools: { both: ['tools.register'] },
  commands: { both: ['commands.register'] },
}

type Members = Record<string, unknown> | undefined

function has(ctx: Context, path: string): boolean {
  const [service = '', ...members] = path.split('.')
  try {
    return members.reduce((owner, member) => owner?.[member] as Members, findService<Members>(ctx, service)) !== undefined
  } catch {
    // Cordis throws for a member that is a service of its own and was not injected.
    return false
  }
}

/** No service tells DSH's version, so it is that of the package which was started. */
function program(): string | undefined {
  try {
    const { name, version } = JSON.parse(readText(findPackageJSON('./', realpathSync(process.argv[1] ?? '')) ?? '')) as { name: string; version: string }
    return `${name} ${version}`
  } catch {
    return undefined
  }
}

/** Looks, and calls nothing. */
export function probe(ctx: Context): Probed {
  const generation = has(ctx, 'sessionPersistence.readFrom') ? '0.1' : '0.2'
  const probes = Object.entries(NEEDS).map(([feature, needs]) => {
    const members = [...(needs.both ?? []), ...(needs[generation] ?? [])]
    return { feature, found: members.filter(path => has(ctx, path)), missing: members.filter(path => !has(ctx, path)) }
  })
  const names = [...claims]
  const works = (...features: string[]): boolean =>
    probes.every(({ feature, missing }) => !features.includes(feature) || missing.length === 0)
    && names.every(({ service, got }) => !features.includes(service) || got !== undefined)
  const { node, electron } = process.versions
  return {
    generation,
    features: { sessions: works('logs', 'fork', 'ask', 'bring-back'), workspaces: works('archive'), model: works('model'), tools: works('tools'), commands: works('commands') },
    host: {
      program: program(), node, electron, system: `${process.platform} ${release()} ${process.arch}`,
      logs: jsonlRoot(ctx) === undefined ? 'services' : 'files', doors, probes, names,
    },
  }
}

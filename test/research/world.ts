import { createDispatch } from '../../dsh-plugin/doors/dispatch.ts'
import { outputOf } from '../../dsh-plugin/doors/request.ts'
import { openGrove } from '../../dsh-plugin/grove.ts'
import { findHome } from '../../dsh-plugin/home.ts'
import { fileSource } from '../../dsh-plugin/logs/sources.ts'
import { createSync } from '../../dsh-plugin/sync.ts'
import { nameVault, readVault } from '../harness/grove.ts'
import { logBuilder } from '../harness/logs.ts'
import { scratch } from '../harness/paths.ts'
import { until } from '../harness/until.ts'

const running: (() => Promise<void>)[] = []
afterEach(() => Promise.all(running.splice(0).map(stop => stop())))

/** Grove's worker in this process, on a home of built logs. Another on the same `home` stands for a second DSH. */
export async function startGrove({ home = scratch('home'), vault = scratch('vault'), workspace = scratch('app'), settings = {}, seed = 1 } = {}) {
  const configure = (changes: object) => void nameVault(home, vault, { language: 'en', ...changes })
  configure(settings)
  const paths = findHome(home)
  const grove = openGrove(paths, fileSource(paths.sessions))
  const sync = createSync(grove)
  const dispatch = createDispatch({ grove, sync, dsh: { flush: async () => undefined } })
  const stopping = new AbortController()
  const stopped = sync.watch(stopping.signal).finally(() => {
    sync.close()
    grove.close()
  })
  const stop = () => (stopping.abort(), stopped)
  running.push(stop)

  async function call(name: string, input: object, door = 'page', sessionId?: string) {
    return outputOf(await dispatch({ name, door, sessionId, input: JSON.stringify(input) }, stopping.signal))
  }
  const tree = () => call('research', { workspace, activity: true })
  return {
    home, vault, workspace, grove, sync, call, tree, stop, configure,
    logs: logBuilder(home, { cwd: workspace, seed }),
    read: async (log: { id: string }, args: object = {}): Promise<string> => (await call('research/read', args, 'tool', log.id)).text,
    record: async (log: { id: string }, args: object): Promise<string> => (await call('research/record', args, 'tool', log.id)).text,
    change: (command: object) => call('research/change', { workspace, command }),
    node: async (title: string) => (await tree()).nodes.find(node => node.title.includes(title) && node.kind !== 'step'),
    /** The vault file with this ending, once it passes. */
    file: (ending: string, passes: (text: string) => boolean = () => true) =>
      until(() => Object.entries(readVault(vault)).find(([path, text]) => path.endsWith(ending) && passes(text))?.[1], { what: ending, timeout: 15_000 }),
  }
}

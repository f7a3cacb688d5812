import { debounce } from 'obsidian'
import type { Grove } from './grove.ts'
import { watchUnsaved } from './unsaved.ts'

const CHECK_MS = 250
const PATIENCE_MS = 5000

/** Has the host leave files alone while they have unsaved edits, and tells it of renames. It finds both out by itself too, only later. */
export function registerHolds(grove: Grove): void {
  const { app, plugin, connection } = grove
  const client = crypto.randomUUID()
  const unsaved = watchUnsaved(grove, check)
  let held = { paths: [] as string[], renewAt: 0 }
  let busy = false
  let again = false
  let stopped = false

  async function update(): Promise<void> {
    const paths = stopped ? [] : await unsaved()
    const isSame = paths.join('\n') === held.paths.join('\n')
    if (!connection.link()?.online || (isSame && (paths.length === 0 || Date.now() < held.renewAt))) return
    const { ms } = await connection.call('vault/hold', { client, paths }, AbortSignal.timeout(PATIENCE_MS))
    held = { paths, renewAt: Date.now() + ms / 3 }
  }

  // One call at a time, since each replaces the one before. The next check repeats one that failed.
  function check(): void {
    again = busy
    if (busy) return
    busy = true
    void update().catch(() => undefined).finally(() => {
      busy = false
      if (again) check()
    })
  }

  const renamed = debounce(() => connection.link()?.online && connection.call('vault/renamed', {}).catch(() => undefined), 200, true)
  plugin.registerEvent(app.vault.on('rename', () => void renamed()))
  plugin.registerInterval(window.setInterval(check, CHECK_MS))
  plugin.register(() => {
    stopped = true
    renamed.cancel()
    check()
  })
}

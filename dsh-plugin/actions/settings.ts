import { basename } from 'node:path'
import { version } from '../../package.json'
import type { hostRoutes } from '../../shared-format/contract/host.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { routeWords } from '../../shared-format/words/routes.ts'
import { saveSettings } from '../configuration.ts'
import { statIfThere } from '../files.ts'
import { causeOf } from '../problems.ts'
import { estimateFiles, RECENT_DAYS } from '../vault/estimate.ts'
import { knownVaults } from '../vault/known-vaults.ts'
import type { Handlers, Host } from './host.ts'

type SettingsRoutes = Pick<typeof hostRoutes, 'status' | 'features' | 'settings' | 'settings/save' | 'vaults'>

export const settingsHandlers = ({ grove, sync, dsh }: Host): Handlers<SettingsRoutes> => ({
  status: (_, { language }) => sync.status(language),
  async features() {
    const sqlite = grove.state.db.get<{ version: string; fts5: number }>("SELECT sqlite_version() AS version, sqlite_compileoption_used('ENABLE_FTS5') AS fts5")
    return { version, ...(await dsh.features()), sqlite: { version: sqlite?.version ?? '', fts5: sqlite?.fts5 === 1 } }
  },

  settings: () => ({ settings: grove.configuration().settings, file: grove.home.settings }),

  'settings/save'({ changes }, { language }) {
    if (typeof changes.vault === 'string' && !statIfThere(changes.vault)?.isDirectory()) {
      throw new RouteError(400, 'bad-settings', routeWords[language].vaultMissing(changes.vault))
    }
    try {
      saveSettings(grove.home, changes)
    } catch (error) {
      throw new RouteError(400, 'bad-settings', causeOf(error))
    }
    void sync.look()
    return { settings: grove.configuration().settings }
  },

  vaults() {
    const files = (historyDays: number | null): number => estimateFiles(grove.forest, { ...grove.configuration().settings, historyDays })
    return { vaults: knownVaults().map(path => ({ path, name: basename(path) })), files: { all: files(null), recent: files(RECENT_DAYS) } }
  },
})

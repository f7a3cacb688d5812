import { getLanguage, Notice, Plugin } from 'obsidian'
import { obsidianWords } from '../shared-format/words/obsidian.ts'
import { registerCommands } from './actions/commands.ts'
import { registerNoteMenus } from './actions/notes.ts'
import { registerCanvasMenus } from './canvas/menus.ts'
import { connect } from './connection/connection.ts'
import { attempt, type Grove } from './grove.ts'
import { registerHolds } from './holds.ts'
import { showInDsh, showPath } from './navigation.ts'
import { GroveSettings } from './settings.ts'
import { registerStatusBar } from './status.ts'
import { registerEmbed } from './views/embed.tsx'
import { registerMaps } from './views/maps.ts'
import { registerTreeView } from './views/tree-view.tsx'

function createGrove(plugin: Plugin): Grove {
  const { app } = plugin
  const language = getLanguage().startsWith('zh') ? 'zh' : 'en'
  const connection = connect(plugin, language)
  const grove: Grove = {
    app,
    plugin,
    connection,
    words: obsidianWords[language],
    host: {
      call: connection.call,
      language,
      openSession: (sessionId, turn) => attempt(() => showInDsh(grove, { sessionId, turn })),
      openFile: (path, anchor) => attempt(() => showPath(grove, path, anchor)),
      notify: message => void new Notice(message),
      prefs: {
        get: key => (app.loadLocalStorage(`dsh-grove-${key}`) as string | null) ?? undefined,
        set: (key, value) => app.saveLocalStorage(`dsh-grove-${key}`, value),
      },
    },
  }
  return grove
}

export default class GrovePlugin extends Plugin {
  override onload(): void {
    const grove = createGrove(this)
    const parts = [registerTreeView, registerMaps, registerEmbed, registerCommands, registerCanvasMenus, registerNoteMenus, registerHolds, registerStatusBar]
    for (const register of parts) register(grove)
    this.addSettingTab(new GroveSettings(grove))
  }
}

import { PluginSettingTab, Setting } from 'obsidian'
import { usualHome } from './connection/addresses.ts'
import { readSecret, type Secret, SECRETS, writeSecret } from './connection/secrets.ts'
import { type Grove, ICON } from './grove.ts'
import { summaryOf } from './status.ts'

interface Row {
  name: string
  desc?: string
  /** May return its undo. */
  render: (setting: Setting) => (() => void) | undefined
}

function secretRow({ app, words, connection }: Grove, secret: Secret): Row {
  const [name = '', desc] = words.settings[secret]
  const placeholder = { home: usualHome(), address: 'http://127.0.0.1:3080', token: '' }[secret]
  return {
    name,
    desc,
    render: setting => void setting.addText(text => {
      const { inputEl } = text.setPlaceholder(placeholder).setValue(readSecret(app, secret))
      inputEl.setAttrs({ type: secret === 'token' ? 'password' : 'text', 'aria-label': name })
      // Not at each key: a half-typed port is another program's, and would be sent the token.
      inputEl.addEventListener('change', () => {
        writeSecret(app, secret, inputEl.value)
        void connection.look()
      })
    }),
  }
}

const connectionRow = ({ words, connection }: Grove): Row => ({
  name: words.settings.connection,
  render: setting => connection.watch(link => {
    const { long } = summaryOf(words, link)
    setting.setDesc(link?.online ? `${words.connected(link.address.origin, link.status.sessions)} · ${long}` : long)
  }),
})

export class GroveSettings extends PluginSettingTab {
  override icon = ICON
  private undos: ((() => void) | undefined)[] = []

  constructor(private readonly grove: Grove) {
    super(grove.app, grove.plugin)
  }

  override getSettingDefinitions(): Row[] {
    return [connectionRow(this.grove), ...SECRETS.map(secret => secretRow(this.grove, secret))]
  }

  /** Obsidian before 1.13 does not draw definitions by itself. */
  override display(): void {
    this.containerEl.empty()
    this.undos.push(...this.getSettingDefinitions().map(({ name, desc = '', render }) => render(new Setting(this.containerEl).setName(name).setDesc(desc))))
  }

  override hide(): void {
    for (const undo of this.undos.splice(0)) undo?.()
    super.hide()
  }
}

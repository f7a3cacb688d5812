import 'obsidian-test-mocks/jest-setup'
import * as mocks from 'obsidian-test-mocks/obsidian'
import { bridge, nodeModules, nodeProcess } from './node.ts'
import { saving } from './text-views.ts'
import * as widgets from './widgets.ts'
import { fillWorkspace } from './workspace.ts'

const FRAME = `
  <div class="workspace">
    <div class="workspace-ribbon"></div>
    <div class="workspace-split mod-root"><div class="workspace-tabs"></div></div>
    <div class="workspace-split mod-right-split"><div class="workspace-tabs"></div></div>
  </div>
  <div class="status-bar"><em>Test stand-in, not the Obsidian app</em></div>
  <div class="notice-container"></div>`

async function followDisk({ vault }) {
  for (;;) {
    // A file that is replaced while the folder is read is seen at the next round.
    for (const [path, text] of await bridge('changes').catch(() => [])) {
      const file = vault.getFileByPath(path)
      if (text === null) await vault.delete(file)
      else await (file ? vault.modify(file, text) : vault.create(path, text))
    }
    await sleep(100)
  }
}

function showPalette(app, plugin) {
  const view = app.workspace.getActiveViewOfType(mocks.MarkdownView)
  const palette = new widgets.FuzzySuggestModal(app)
  Object.assign(palette, {
    getItems: () => [...plugin.commands__.values()].filter(command => command.callback || command.checkCallback?.(true) || (command.editorCallback && view)),
    getItemText: ({ name }) => `${plugin.manifest.name}: ${name}`,
    onChooseItem: ({ callback, checkCallback, editorCallback }) => [callback?.(), checkCallback?.(false), editorCallback?.(view.editor, view)],
  })
  palette.open()
}

window.standIn = {
  saving,
  /** What `window.open` was given. */
  opened: [],

  async start({ vault, home, language, files }) {
    document.body.innerHTML = FRAME
    window.open = url => void standIn.opened.push(url)
    const app = mocks.App.createConfigured__({ files, adapter: mocks.FileSystemAdapter.create__(vault) })
    const { getFirstLinkpathDest } = app.metadataCache
    app.metadataCache.getFirstLinkpathDest = (path, source) =>
      app.vault.getFileByPath(source.replace(/[^/]*$/, () => path)) ?? getFirstLinkpathDest.call(app.metadataCache, path, source)
    fillWorkspace(app)
    void followDisk(app)

    const modules = { ...nodeModules, obsidian: { ...mocks, ...widgets, getLanguage: () => language } }
    const module = { exports: {} }
    const [code, manifest] = await Promise.all(['/main.js', '/manifest.json'].map(async path => (await fetch(path)).text()))
    new Function('module', 'require', 'process', code)(module, name => modules[name], nodeProcess({ DSH_HOME: home }))
    const plugin = new module.exports.default(app, JSON.parse(manifest))
    plugin.addStatusBarItem = () => document.querySelector('.status-bar').createDiv('status-bar-item')
    plugin.addRibbonIcon = (...args) => widgets.iconButton(document.querySelector('.workspace-ribbon'), ...args)
    Object.assign(standIn, { app, plugin })
    plugin.load()
    for (const { icon } of plugin.commands__.values()) widgets.setIcon(createDiv(), icon)
    app.workspace.setLayoutReady__()

    addEventListener('keydown', event => {
      if (!event.ctrlKey || event.key !== 'p') return
      event.preventDefault()
      showPalette(app, plugin)
    })
  },

  async open(ending) {
    const file = standIn.app.vault.getFiles().find(({ path }) => path.endsWith(ending))
    if (file) await standIn.app.workspace.getLeaf('tab').openFile(file)
    return file?.path
  },

  async closeTabs() {
    for (const leaf of [...standIn.app.workspace.leaves]) await leaf.detach()
  },

  async rename(from, to) {
    const { vault } = standIn.app
    await bridge('rename', from, to)
    await vault.rename(vault.getFileByPath(from), to)
  },

  /** Obsidian draws definitions from 1.13 on, and calls `display` before that. */
  settings: declarative => widgets.showSettings(standIn.app, standIn.plugin.settingTabs__[0], declarative),
}

// The mocks' leaves build no views. These do, in a row of tabs and a right sidebar.
import * as mocks from 'obsidian-test-mocks/obsidian'
import { CanvasView } from './canvas-view.ts'
import { NoteView } from './text-views.ts'
import { iconButton } from './widgets.ts'

const CORE_VIEWS = { markdown: leaf => new NoteView(leaf), canvas: leaf => new CanvasView(leaf) }

mocks.ItemView.prototype.addAction = function (icon, title, onClick) {
  return iconButton(this.leaf.actionsEl, icon, title, onClick)
}

mocks.FileView.prototype.setState = async function ({ file: path }) {
  const file = this.app.vault.getFileByPath(path)
  if (file === this.file) return
  if (this.file) await this.onUnloadFile(this.file)
  this.file = file
  await this.onLoadFile(file)
}

function createLeaf(app, split) {
  const { workspace } = app
  const pane = document.querySelector(split === workspace.rootSplit ? '.mod-root' : '.mod-right-split')
  const leaf = mocks.WorkspaceLeaf.create2__(app)
  const tab = pane.querySelector('.workspace-tabs').createDiv('workspace-tab')
  const element = pane.createDiv('workspace-leaf')
  const header = element.createDiv('view-header')
  const title = header.createSpan()
  tab.onclick = () => workspace.setActiveLeaf(leaf)
  element.addEventListener('pointerdown', () => workspace.activeLeaf === leaf || workspace.setActiveLeaf(leaf), true)

  async function closeView() {
    const { view } = leaf
    if (!view) return
    if (view instanceof mocks.FileView && view.file) await view.onUnloadFile(view.file)
    await view.onClose()
    view.unload()
    view.containerEl.remove()
    leaf.actionsEl.empty()
  }

  return Object.assign(leaf, {
    actionsEl: header.createDiv('view-actions'),
    getRoot: () => split,
    getViewState: () => ({ type: leaf.view?.getViewType() ?? 'empty' }),
    show() {
      for (const shown of pane.querySelectorAll('.mod-active')) shown.removeClass('mod-active')
      for (const part of [tab, element]) part.addClass('mod-active')
      for (const other of new Set([leaf, ...workspace.leaves])) other.view?.onResize()
    },
    async setViewState({ type, state = {} }, eState = {}) {
      leaf.show()
      if (leaf.getViewState().type !== type) {
        await closeView()
        const view = leaf.view = (CORE_VIEWS[type] ?? standIn.plugin.views__.get(type))(leaf)
        view.containerEl.addClass('workspace-leaf-content')
        view.contentEl.addClass('view-content')
        element.append(view.containerEl)
        view.load()
        await view.onOpen()
      }
      await leaf.view.setState(state, { history: false })
      tab.setText(leaf.view.getDisplayText())
      title.setText(leaf.view.getDisplayText() + (eState.subpath ?? ''))
      workspace.setActiveLeaf(leaf)
      workspace.trigger('layout-change')
    },
    openFile: (file, { eState } = {}) => leaf.setViewState({ type: file.extension === 'canvas' ? 'canvas' : 'markdown', state: { file: file.path } }, eState),
    async detach() {
      await closeView()
      for (const part of [tab, element]) part.remove()
      workspace.removeLeaf__(leaf)
    },
  })
}

export function fillWorkspace(app) {
  const { workspace } = app
  const { setActiveLeaf } = workspace
  Object.assign(workspace, {
    getLeaf: fresh => (!fresh && workspace.activeLeaf) || createLeaf(app, workspace.rootSplit),
    getRightLeaf: () => createLeaf(app, workspace.rightSplit),
    getActiveViewOfType: type => (workspace.activeLeaf?.view instanceof type ? workspace.activeLeaf.view : null),
    getActiveFile: () => workspace.getActiveViewOfType(mocks.FileView)?.file ?? null,
    setActiveLeaf(leaf) {
      setActiveLeaf.call(workspace, leaf)
      leaf.show()
    },
  })
}

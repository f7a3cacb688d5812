import MarkdownIt from 'markdown-it'
import * as mocks from 'obsidian-test-mocks/obsidian'
import { bridge } from './node.ts'
import { iconButton, Menu } from './widgets.ts'

const markdown = new MarkdownIt({ html: true, breaks: true })
markdown.inline.ruler.before('link', 'wikilink', (state, silent) => {
  const link = /^\[\[([^\]|\n]+)(?:\|([^\]\n]+))?\]\]/.exec(state.src.slice(state.pos))
  if (link && !silent) state.push('html_inline', '', 0).content = `<a>${markdown.utils.escapeHtml(link[2] ?? link[1])}</a>`
  state.pos += link?.[0].length ?? 0
  return Boolean(link)
})
export const renderMarkdown = text => markdown.render(text)

// As in Obsidian: an edit reaches the disk after a delay, and a change on disk replaces what is in the view.
export const saving = { delay: 2000 }

Object.assign(mocks.TextFileView.prototype, {
  dirty: false,
  timer: undefined,
  async onLoadFile(file) {
    this.setViewData(await this.app.vault.read(file), true)
    this.registerEvent(this.app.vault.on('modify', async changed => {
      if (changed !== this.file) return
      const text = await this.app.vault.read(changed)
      if (text !== this.data) this.setViewData(text, false)
    }))
  },
  async onUnloadFile() {
    if (this.dirty) await this.save()
  },
  requestSave() {
    this.dirty = true
    this.timer ??= setTimeout(() => this.save(), saving.delay)
  },
  async save() {
    this.timer = clearTimeout(this.timer)
    this.data = this.getViewData()
    await bridge('write', this.file.path, this.data)
    this.dirty = this.timer !== undefined
    await this.app.vault.modify(this.file, this.data)
  },
})

/** A text area for source mode, and plain Markdown with plugins' code blocks for reading view. */
export class NoteView extends mocks.MarkdownView {
  area = createEl('textarea', 'markdown-source-view')
  reading = createDiv('markdown-reading-view')
  blocks = []

  onload() {
    const { area, editor, app } = this
    const sync = () => {
      editor.setValue(area.value)
      editor.setSelection(editor.offsetToPos(area.selectionStart), editor.offsetToPos(area.selectionEnd))
    }
    const edited = () => {
      this.requestSave()
      app.workspace.trigger('editor-change', editor, this)
    }
    editor.replaceSelection = text => {
      area.setRangeText(text)
      area.oninput()
    }
    area.onselectionchange = area.onkeyup = area.onblur = sync
    area.oninput = () => [sync(), edited()]
    area.oncontextmenu = event => {
      const menu = new Menu()
      sync()
      app.workspace.trigger('editor-menu', menu, editor, this)
      menu.showAtMouseEvent(event)
    }
    iconButton(this.leaf.actionsEl, 'book-open', 'Toggle reading view', () => {
      this.mode = this.mode === 'source' ? 'preview' : 'source'
      this.draw()
    })
  }

  getViewData() {
    return this.area.value
  }

  setViewData(text) {
    const { selectionStart, selectionEnd } = this.area
    super.setViewData(text)
    this.area.value = text
    this.area.setSelectionRange(selectionStart, selectionEnd)
    this.draw()
  }

  draw() {
    for (const child of this.blocks.splice(0)) this.removeChild(child)
    const shown = this.mode === 'source' ? this.area : this.reading
    if (!shown.isConnected) this.contentEl.replaceChildren(shown)
    if (shown === this.area) return
    const text = this.area.value
    shown.innerHTML = renderMarkdown(text.slice(mocks.getFrontMatterInfo(text).contentStart))
    for (const [language, process] of standIn.plugin.markdownCodeBlockProcessors__) {
      for (const code of shown.querySelectorAll(`code.language-${language}`)) {
        const block = createDiv()
        code.parentElement.replaceWith(block)
        process(code.textContent, block, { sourcePath: this.file.path, addChild: child => this.blocks.push(this.addChild(child)) })
      }
    }
  }
}

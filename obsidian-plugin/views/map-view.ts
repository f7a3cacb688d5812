import { FileView, getFrontMatterInfo, setIcon, setTooltip, type TFile, type WorkspaceLeaf } from 'obsidian'
import { attempt, type Grove } from '../grove.ts'

/** A picture of one file. */
export interface Drawing {
  /** Draws new contents, and keeps the viewport. */
  update(body: string, properties: string): Promise<void>
  /** A `first` fit may leave out what would make the rest too small to read. */
  fit(first: boolean): void
  zoomBy(factor: number): void
  dispose(): void
}

export type Draw = (grove: Grove, stage: HTMLElement, file: TFile) => Drawing

/** Shows a Markdown file as a picture that follows the file. It needs no DSH, and never writes. */
export abstract class MapView extends FileView {
  private drawing?: Drawing
  private drawn?: string
  private redrawing = Promise.resolve()

  constructor(leaf: WorkspaceLeaf, private readonly grove: Grove, private readonly draw: Draw) {
    super(leaf)
  }

  override getIcon(): string {
    return 'network'
  }

  override onload(): void {
    super.onload()
    this.contentEl.addClass('grove-pane', 'grove-map')
    this.addAction('file-text', this.grove.words.openMarkdown, () => {
      attempt(() => this.leaf.setViewState({ type: 'markdown', state: { file: this.file?.path } }))
    })
    this.registerEvent(this.app.vault.on('modify', file => file === this.file && this.redraw()))
  }

  override async onLoadFile(file: TFile): Promise<void> {
    await super.onLoadFile(file)
    const { words } = this.grove
    const drawing = (this.drawing = this.draw(this.grove, this.contentEl.createDiv('grove-map-stage'), file))
    const controls = this.contentEl.createDiv('grove-map-controls')
    const addControl = (icon: string, label: string, work: () => void): void => {
      const button = controls.createEl('button', { cls: 'clickable-icon' })
      setIcon(button, icon)
      setTooltip(button, label, { placement: 'left' })
      button.addEventListener('click', work)
    }
    addControl('plus', words.zoomIn, () => drawing.zoomBy(1.3))
    addControl('maximize', words.fit, () => drawing.fit(false))
    addControl('minus', words.zoomOut, () => drawing.zoomBy(1 / 1.3))
    this.redraw()
  }

  override async onUnloadFile(file: TFile): Promise<void> {
    this.drawing?.dispose()
    this.drawing = this.drawn = undefined
    this.contentEl.empty()
    await super.onUnloadFile(file)
  }

  /** Text cannot be measured in a hidden tab, so drawing waits until it is shown. */
  override onResize(): void {
    this.redraw()
  }

  private redraw(): void {
    const step = this.redrawing.then(async () => {
      const { file, drawing } = this
      if (!file || !drawing || this.contentEl.clientWidth === 0) return
      const text = await this.app.vault.cachedRead(file)
      if (text === this.drawn || drawing !== this.drawing) return
      const isFirst = this.drawn === undefined
      const { frontmatter, contentStart } = getFrontMatterInfo(text)
      this.drawn = text
      await drawing.update(text.slice(contentStart), frontmatter)
      if (isFirst && drawing === this.drawing) drawing.fit(true)
    })
    attempt(() => step)
    this.redrawing = step.catch(() => undefined)
  }
}

import { MarkdownView, TFile, type WorkspaceLeaf } from 'obsidian'
import { addItem } from '../actions/actions.ts'
import { kindOf } from '../actions/notes.ts'
import { attempt, type Grove } from '../grove.ts'
import { MapView } from './map-view.ts'
import { drawMarkmap } from './markmap.ts'
import { drawMermaid } from './mermaid.ts'

type MapKind = 'markmap' | 'mermaid'

const typeOf = (kind: MapKind): string => `dsh-grove-${kind}`

export function mapKindOf(grove: Grove, file: TFile | null): MapKind | undefined {
  const kind = kindOf(grove, file)
  return kind === 'outline' ? 'markmap' : kind === 'map' ? 'mermaid' : undefined
}

export function showAsMap(leaf: WorkspaceLeaf, file: TFile, kind: MapKind): void {
  attempt(() => leaf.setViewState({ type: typeOf(kind), state: { file: file.path }, active: true }))
}

/** Keeps a button in the header of each tab that shows an outline or a map as text. */
function registerButtons(grove: Grove): void {
  const { app, plugin, words } = grove
  const buttons = new Map<MarkdownView, { kind: MapKind; element: HTMLElement }>()

  function refresh(): void {
    const views = app.workspace.getLeavesOfType('markdown').flatMap(({ view }) => (view instanceof MarkdownView ? [view] : []))
    for (const [view, { kind, element }] of buttons) {
      if (views.includes(view) && mapKindOf(grove, view.file) === kind) continue
      element.remove()
      buttons.delete(view)
    }
    for (const view of views) {
      const kind = mapKindOf(grove, view.file)
      if (!kind || buttons.has(view)) continue
      buttons.set(view, { kind, element: view.addAction('network', words.openAs[kind], () => view.file && showAsMap(view.leaf, view.file, kind)) })
    }
  }

  plugin.registerEvent(app.workspace.on('file-open', refresh))
  plugin.registerEvent(app.workspace.on('layout-change', refresh))
  plugin.register(() => buttons.forEach(({ element }) => element.remove()))
  app.workspace.onLayoutReady(refresh)
}

export function registerMaps(grove: Grove): void {
  const { app, plugin, words } = grove
  for (const [kind, draw] of [['markmap', drawMarkmap], ['mermaid', drawMermaid]] as const) {
    // Obsidian asks for the type while the base class is still being constructed, so it cannot be a field.
    class View extends MapView {
      getViewType(): string {
        return typeOf(kind)
      }
    }
    plugin.registerView(typeOf(kind), leaf => new View(leaf, grove, draw))
  }

  plugin.registerEvent(app.workspace.on('file-menu', (menu, file, _, leaf) => {
    if (!(file instanceof TFile)) return
    const kind = mapKindOf(grove, file)
    if (kind) addItem(menu, words.openAs[kind], 'network', () => showAsMap(leaf ?? app.workspace.getLeaf(), file, kind))
  }))
  registerButtons(grove)
}

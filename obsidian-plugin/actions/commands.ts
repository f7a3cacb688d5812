import { MarkdownView } from 'obsidian'
import { activeCanvas } from '../canvas/adapter.ts'
import { askWithCard, selectedTarget } from '../canvas/menus.ts'
import { attempt, type Grove, ICON } from '../grove.ts'
import { showStatus } from '../status.ts'
import { mapKindOf, showAsMap } from '../views/maps.ts'
import { showTree } from '../views/tree-view.tsx'
import { ACTION_NAMES, ACTIONS, type Target } from './actions.ts'
import { openDialog } from './dialog.tsx'
import { cursorIn, kindOf, noteTarget } from './notes.ts'
import { pickSpot } from './picker.ts'

/** The selected cards, or the turn under the cursor. Reading view has no cursor. */
async function currentTarget(grove: Grove): Promise<Target | undefined> {
  const canvas = activeCanvas(grove.app)
  if (canvas) return selectedTarget(canvas)
  const view = grove.app.workspace.getActiveViewOfType(MarkdownView)
  if (!view?.file || kindOf(grove, view.file) !== 'note' || view.getMode() !== 'source') return undefined
  return noteTarget(grove, view.file, ...cursorIn(view.editor))
}

function selectedText({ app }: Grove): string | undefined {
  const view = app.workspace.getActiveViewOfType(MarkdownView)
  return (view?.getMode() === 'source' ? view.editor.getSelection() : view?.containerEl.win.getSelection()?.toString())?.trim()
}

export function registerCommands(grove: Grove): void {
  const { app, plugin, words } = grove
  const add = (id: string, name: string, icon: string, work: () => unknown): void => void plugin.addCommand({ id, name, icon, callback: () => attempt(work) })

  for (const name of ACTION_NAMES) {
    const { icon, several, run } = ACTIONS[name]
    add(name, words.actions[name], icon, async () => {
      const selection = selectedText(grove)
      const target = await currentTarget(grove)
      if (target && (several || target.spots.length === 1)) return run(grove, target)
      return pickSpot(grove, app.workspace.getActiveFile(), spot => attempt(() => run(grove, { spots: [spot], selection })))
    })
  }

  add('ask-card', words.askCardCommand, 'send', () => {
    const canvas = activeCanvas(app)
    const [id, ...others] = canvas?.selection ?? []
    if (!canvas || id === undefined || others.length > 0) throw new Error(words.selectCard)
    return askWithCard(grove, canvas, id)
  })
  add('forest', words.openForest, ICON, () => showTree(grove, {}))
  add('outline', words.openOutline, 'list-tree', async () => {
    const [spot] = (await currentTarget(grove))?.spots ?? []
    const show = ({ sessionId }: Target['spots'][0]): Promise<void> => showTree(grove, { sessionId, view: 'outline' }, 'sidebar')
    return spot ? show(spot) : pickSpot(grove, app.workspace.getActiveFile(), picked => attempt(() => show(picked)))
  })
  add('regenerate', words.regenerate, 'refresh-cw', () => openDialog(grove, { kind: 'regenerate' }))
  add('status', words.showStatus, 'activity', () => showStatus(grove))

  plugin.addCommand({
    id: 'insert-tree',
    name: words.insertTree,
    icon: ICON,
    editorCallback: editor => attempt(() => pickSpot(grove, null, ({ sessionId }) => {
      editor.replaceSelection(`${editor.getCursor('from').ch > 0 ? '\n' : ''}\`\`\`dsh-grove\nsession: ${sessionId}\n\`\`\`\n`)
    })),
  })
  plugin.addCommand({
    id: 'map',
    name: words.openMap,
    icon: 'network',
    checkCallback(checking) {
      const view = app.workspace.getActiveViewOfType(MarkdownView)
      const kind = view && mapKindOf(grove, view.file)
      if (kind && view.file && !checking) showAsMap(view.leaf, view.file, kind)
      return Boolean(kind)
    },
  })
  plugin.addRibbonIcon(ICON, words.openForest, () => attempt(() => showTree(grove, {})))
}

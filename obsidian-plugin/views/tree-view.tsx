import { ItemView, type ViewStateResult, type WorkspaceLeaf } from 'obsidian'
import { createRoot, type Root } from 'react-dom/client'
import { isRecord } from '../../shared-format/merge/json.ts'
import { GroveView, type ViewName } from '../../shared-view/index.ts'
import { type Grove, ICON } from '../grove.ts'

const TYPE = 'dsh-grove-tree'

export type TreeState = { sessionId?: string; view?: ViewName }

export const toViewName = (name: unknown): ViewName | undefined => (['forest', 'tree', 'outline', 'research'] as const).find(known => known === name)

class TreeView extends ItemView {
  override navigation = false
  private shown: TreeState = {}
  private reactRoot?: Root

  constructor(leaf: WorkspaceLeaf, private readonly grove: Grove) {
    super(leaf)
  }

  getViewType(): string {
    return TYPE
  }

  // Obsidian may ask while the base class is still being constructed, so this cannot depend on a field.
  getDisplayText(): string {
    return 'Grove'
  }

  override getIcon(): string {
    return ICON
  }

  override getState(): TreeState {
    return this.shown
  }

  override async setState(state: unknown, result: ViewStateResult): Promise<void> {
    const { sessionId, view } = isRecord(state) ? state : {}
    this.shown = { sessionId: typeof sessionId === 'string' ? sessionId : undefined, view: toViewName(view) }
    this.draw()
    await super.setState(state, result)
  }

  override onOpen(): Promise<void> {
    this.contentEl.addClass('grove-pane')
    this.reactRoot = createRoot(this.contentEl)
    this.draw()
    return Promise.resolve()
  }

  override onClose(): Promise<void> {
    this.reactRoot?.unmount()
    this.reactRoot = undefined
    return Promise.resolve()
  }

  private draw(): void {
    const { sessionId, view } = this.shown
    this.reactRoot?.render(<GroveView key={`${sessionId} ${view}`} host={this.grove.host} sessionId={sessionId} initialView={view} />)
  }
}

/** There is one tree view among the tabs and one in the sidebar; each is reused. */
export async function showTree({ app: { workspace } }: Grove, state: TreeState, place: 'tab' | 'sidebar' = 'tab'): Promise<void> {
  const open = workspace.getLeavesOfType(TYPE).find(leaf => (leaf.getRoot() === workspace.rightSplit) === (place === 'sidebar'))
  const leaf = open ?? (place === 'sidebar' ? workspace.getRightLeaf(false) : null) ?? workspace.getLeaf('tab')
  if (!open || state.sessionId) await leaf.setViewState({ type: TYPE, state, active: true })
  await workspace.revealLeaf(leaf)
}

export function registerTreeView(grove: Grove): void {
  grove.plugin.registerView(TYPE, leaf => new TreeView(leaf, grove))
}

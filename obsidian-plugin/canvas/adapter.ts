// All use of Obsidian's unofficial canvas API. Each member is checked first; where one has changed, the answer is "no canvas".
import { type App, type EventRef, type Events, FileView, Menu, TextFileView, type TFile, type View } from 'obsidian'
import { isRecord } from '../../shared-format/merge/json.ts'
import type { Board } from './board.ts'

/** An open canvas, as it is at this moment. */
export interface OpenCanvas {
  file: TFile
  board: Board
  /** Ids of cards. */
  selection: string[]
  /** Text that is selected inside a selected card. */
  quote?: string
  /** Writes it now, and not in two seconds. */
  save(): Promise<void>
}

/** `name` is tested first, because reading an unknown member may throw. */
const member = (object: unknown, name: string): unknown => (isRecord(object) && name in object ? object[name] : undefined)

function invoke(object: unknown, name: string, ...args: unknown[]): unknown {
  const method = member(object, name)
  return typeof method === 'function' ? Reflect.apply(method, object, args) : undefined
}

const records = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.filter(isRecord) : [])

/** A card that is being edited has its text in a frame of its own. */
function selectedIn(node: unknown): string | undefined {
  const element = member(node, 'nodeEl') as HTMLElement | undefined
  const selection = element?.querySelector?.('iframe')?.contentDocument?.getSelection() ?? element?.ownerDocument?.getSelection()
  const anchor = selection?.anchorNode ?? null
  const isInside = anchor?.ownerDocument !== element?.ownerDocument || (element?.contains(anchor) && element.contains(selection?.focusNode ?? null))
  return (isInside && selection?.toString().trim()) || undefined
}

function read(canvas: unknown): OpenCanvas | undefined {
  try {
    const [view, selected, data] = [member(canvas, 'view'), member(canvas, 'selection'), invoke(canvas, 'getData')]
    if (!(view instanceof TextFileView) || !view.file || !(selected instanceof Set) || !isRecord(data)) return undefined
    const board = { nodes: records(data.nodes), edges: records(data.edges) }
    // The selection holds edges too.
    const selection = [...selected].map(item => String(member(item, 'id'))).filter(id => board.nodes.some(node => node.id === id))
    const save = async (): Promise<void> => {
      // The view writes a copy of the data that only this refreshes. `false` adds no undo step.
      invoke(canvas, 'requestSave', false)
      await view.save()
    }
    return { file: view.file, board, selection, quote: selected.size === 1 ? selectedIn([...selected][0]) : undefined, save }
  } catch {
    return undefined
  }
}

export const activeCanvas = ({ workspace }: App): OpenCanvas | undefined => read(member(workspace.getActiveViewOfType(FileView), 'canvas'))

/** Calls `fill` when the menu of a card, or of several, opens. */
export function onCanvasMenu({ workspace }: App, fill: (menu: Menu, canvas: OpenCanvas) => void): EventRef[] {
  const events: Events = workspace
  return [
    events.on('canvas:node-menu', (menu, node) => {
      const canvas = read(member(node, 'canvas'))
      if (menu instanceof Menu && canvas) fill(menu, { ...canvas, selection: [String(member(node, 'id'))], quote: selectedIn(node) })
    }),
    events.on('canvas:selection-menu', (menu, source) => {
      // Reports differ on whether this is the canvas or its view.
      const canvas = read(member(source, 'canvas') ?? source)
      if (menu instanceof Menu && canvas) fill(menu, canvas)
    }),
  ]
}

/** Whether a canvas has edits that are not on disk. Nothing if Obsidian does not say. */
export function isUnsaved(view: View): boolean | undefined {
  const [dirty, nodes] = [member(view, 'dirty'), member(member(view, 'canvas'), 'nodes')]
  const { doc } = view.containerEl
  // A card that is left open while the user is elsewhere must not stop the canvas from growing.
  const isHere = doc.hasFocus() && view.containerEl.contains(doc.activeElement)
  if (isHere && nodes instanceof Map && [...nodes.values()].some(node => member(node, 'isEditing') === true)) return true
  return typeof dirty === 'boolean' ? dirty || member(view, 'saving') === true : undefined
}

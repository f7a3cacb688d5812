import { Notice } from 'obsidian'
import { addActions, addItem, type Target } from '../actions/actions.ts'
import { openDialog } from '../actions/dialog.tsx'
import type { Grove } from '../grove.ts'
import { onCanvasMenu, type OpenCanvas } from './adapter.ts'
import { cardOf, questionOn, spotOf } from './board.ts'
import { promptOf } from './prompt.ts'

export function selectedTarget({ board, selection, quote }: OpenCanvas): Target | undefined {
  const [first, ...rest] = selection.flatMap(id => spotOf(cardOf(board, id)) ?? [])
  return first && { spots: [first, ...rest], selection: quote }
}

/** Opens the dialog that forks at the turn which points at the user's card. */
export async function askWithCard(grove: Grove, canvas: OpenCanvas, id: string): Promise<void> {
  const { words } = grove
  const question = questionOn(canvas.board, id)
  if (!question) throw new Error(words.selectCard)
  const [from, ...others] = question.from
  if (!from) throw new Error(words.needsArrow)
  if (others.length > 0) throw new Error(words.tooManyArrows)
  if (!question.text) throw new Error(words.emptyCard)

  // The host places the answer by the file, so the card has to be in it.
  await canvas.save()
  const { prompt, leftOut } = await promptOf(grove, canvas.file, question)
  if (leftOut.length > 0) new Notice(words.leftOut(leftOut), 8000)
  openDialog(grove, { kind: 'ask', ...from, prompt, card: id })
}

export function registerCanvasMenus(grove: Grove): void {
  const refs = onCanvasMenu(grove.app, (menu, canvas) => {
    const [id, ...others] = canvas.selection
    const question = id !== undefined && others.length === 0 ? questionOn(canvas.board, id) : undefined
    const target = selectedTarget(canvas)
    // It is offered before the arrow is drawn too, and then says what is missing. Canvases without a turn are left alone.
    const asks = question && (question.from.length > 0 || (!target && canvas.board.nodes.some(spotOf)))
    if (asks && id !== undefined) addItem(menu, grove.words.askCard, 'send', () => askWithCard(grove, canvas, id))
    if (target) addActions(grove, menu, target)
  })
  for (const ref of refs) grove.plugin.registerEvent(ref)
}

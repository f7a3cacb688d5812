import { FuzzySuggestModal, type TFile } from 'obsidian'
import type { Grove } from '../grove.ts'
import type { Spot } from './spot.ts'

interface Choice {
  spot: Spot
  text: string
}

class Picker extends FuzzySuggestModal<Choice> {
  constructor(grove: Grove, private readonly choices: Choice[], private readonly onPick: (spot: Spot) => void) {
    super(grove.app)
    this.setPlaceholder(grove.words.pick)
  }

  getItems(): Choice[] {
    return this.choices
  }

  getItemText({ text }: Choice): string {
    return text
  }

  onChooseItem({ spot }: Choice): void {
    this.onPick(spot)
  }
}

async function choicesFor({ connection: { call }, words }: Grove, file: TFile | null): Promise<Choice[]> {
  const { treeId, sessionId, workspace } = file ? await call('vault/locate', { path: file.path }) : {}
  if (treeId === undefined) {
    const { trees } = await call('forest', { workspace })
    return trees.flatMap(({ branches }) => branches.map(({ id, title }) => ({ spot: { sessionId: id }, text: title })))
  }
  const { tree } = await call('tree', { sessionId: treeId })
  const branches = tree.branches.toSorted((a, b) => Number(b.id === sessionId) - Number(a.id === sessionId))
  return branches.flatMap(({ id, title, turns }) => [
    { spot: { sessionId: id }, text: title },
    ...turns.map(({ turn, prompts }) => ({ spot: { sessionId: id, turn }, text: `${title} › ${words.turn(turn)} · ${prompts[0] ?? '…'}` })),
  ])
}

/** Offers the turns of the tree that `file` shows, or else the branches of a workspace. */
export async function pickSpot(grove: Grove, file: TFile | null, onPick: (spot: Spot) => void): Promise<void> {
  new Picker(grove, await choicesFor(grove, file), onPick).open()
}

import type { ReactNode } from 'react'
import type { Action } from '../host.ts'
import { AskDialog } from './ask.tsx'
import { BringBackDialog } from './bring-back.tsx'
import { CompareDialog } from './compare.tsx'
import { CloneDialog, ForkDialog } from './fork.tsx'
import type { ActionProps } from './frame.tsx'
import { MarkDialog, NoteDialog } from './note.tsx'
import { RegenerateDialog } from './regenerate.tsx'
import { SubtreeDialog } from './subtree.tsx'
import { SummaryDialog } from './summary.tsx'

const DIALOGS: { [Kind in Action['kind']]: (props: ActionProps<Kind>) => ReactNode } = {
  fork: ForkDialog, ask: AskDialog, clone: CloneDialog, note: NoteDialog, mark: MarkDialog, compare: CompareDialog, 'bring-back': BringBackDialog,
  summary: SummaryDialog, archive: SubtreeDialog, unarchive: SubtreeDialog, delete: SubtreeDialog, regenerate: RegenerateDialog,
}

export function ActionDialog<Kind extends Action['kind']>(props: ActionProps<Kind>): ReactNode {
  const Chosen: (props: ActionProps<Kind>) => ReactNode = DIALOGS[props.action.kind]
  return <Chosen key={JSON.stringify(props.action)} {...props} />
}

import { controlsCss } from './styles/controls.ts'
import { surfaceCss } from './styles/surface.ts'

export { ActionDialog, type ActionDialogProps } from './actions/action-dialog.tsx'
export { GroveView, type GroveViewProps, type ViewState } from './grove-view.tsx'
export type { Action, ViewHost, ViewName } from './host.ts'

/** A host themes it by setting, on `.grove`, the variables at the top of `styles/controls.ts`. */
export const viewCss = controlsCss + surfaceCss

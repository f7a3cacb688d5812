import { researchCss } from '../research/styles.ts'
import { controlsCss } from './controls.ts'
import { panesCss } from './panes.ts'
import { surfaceCss } from './surface.ts'

/** A host themes it by setting, on `.grove`, the variables at the top of `controls.ts`. */
export const viewCss = controlsCss + surfaceCss + panesCss + researchCss

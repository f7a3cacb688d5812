import { Liquid, type Template } from 'liquidjs'
import bringBackDraft from '../../templates/bring-back-draft.liquid'
import bringBackFrame from '../../templates/bring-back-frame.liquid'
import home from '../../templates/home.liquid'
import note from '../../templates/note.liquid'
import researchIdeas from '../../templates/research-ideas.liquid'
import treeSummary from '../../templates/tree-summary.liquid'
import turn from '../../templates/turn.liquid'
import { onFirstUse } from '../first-use.ts'

const OURS = {
  note, turn, home,
  'bring-back-draft': bringBackDraft, 'bring-back-frame': bringBackFrame, 'tree-summary': treeSummary, 'research-ideas': researchIdeas,
}
export type TemplateName = keyof typeof OURS
export const TEMPLATE_NAMES = Object.keys(OURS) as TemplateName[]

export type Templates = (name: TemplateName, values: object) => string

// An empty `templates` map leaves `include` nothing to read.
const liquid = onFirstUse(() => {
  const engine = new Liquid({
    templates: {}, strictFilters: true, strictVariables: true, lenientIf: true, jsTruthy: true,
    trimTagRight: true, greedy: false, renderLimit: 5000, memoryLimit: 1e9,
  })
  engine.registerFilter('quote', (text: unknown) => String(text).replace(/^/gm, '> '))
  return engine
})
const ours = onFirstUse(() => Object.fromEntries(TEMPLATE_NAMES.map(name => [name, liquid().parse(OURS[name])])) as Record<TemplateName, Template[]>)

/** Renders with the user's template where there is one. If that fails, `onBroken` hears why and ours is used from then on. */
export function createTemplates(overrides: Partial<Record<TemplateName, string>>, onBroken: (name: TemplateName, cause: string) => void): Templates {
  const parsed = new Map<TemplateName, Template[]>()

  function attempt<Result>(name: TemplateName, action: () => Result): Result | undefined {
    try {
      return action()
    } catch (error) {
      parsed.delete(name)
      onBroken(name, (error as Error).message.replace(/, line:(\d+), col:\d+/, ' on line $1'))
      return undefined
    }
  }

  for (const name of TEMPLATE_NAMES) {
    const source = overrides[name]
    if (source !== undefined) attempt(name, () => parsed.set(name, liquid().parse(source.replaceAll('\r\n', '\n'))))
  }
  const render = (template: Template[], values: object): string => String(liquid().renderSync(template, values)).trim()

  return (name, values) => {
    const theirs = parsed.get(name)
    return (theirs && attempt(name, () => render(theirs, values))) ?? render(ours()[name], values)
  }
}

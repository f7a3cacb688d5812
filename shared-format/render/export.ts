import type { CanvasPlan } from '../canvas/plan.ts'
import { hash } from '../hash.ts'
import { mergeCanvas } from '../merge/canvas.ts'
import { type MarkdownDocument, plainMarkdown } from '../merge/markdown.ts'
import type { Tree } from '../model.ts'
import { safeLine } from '../safe-text/line.ts'
import { planCanvas } from './canvas.ts'
import type { RenderContext } from './context.ts'
import { renderJson } from './json.ts'
import { renderMindmap } from './mindmap.ts'
import { renderOutline } from './outline.ts'
import { workspaceName } from './phrases.ts'
import { renderTitles } from './titles.ts'

/** `workspace` is given when the trees stand for a whole one, however few they are. */
type Renderer = (context: RenderContext, trees: readonly Tree[], workspace: string | undefined) => string

const inSequence = (render: (context: RenderContext, tree: Tree) => MarkdownDocument): Renderer => (context, trees) =>
  trees.map((tree, n) => plainMarkdown({ ...render(context, tree), ...(n > 0 && { properties: {} }) })).join('\n')

/** Two trees draw the same turn when each took it over from a session that is gone, so each tree's ids are made its own. */
function planAll(context: RenderContext, trees: readonly Tree[], touched: ReadonlySet<string>): CanvasPlan {
  const plans = trees.map((tree, n): CanvasPlan => {
    const { cards, edges } = planCanvas(context, tree, touched)
    const own = (id: string): string => (n === 0 ? id : hash(tree.id, id))
    return {
      cards: cards.map(({ id, place, ...card }) => ({ ...card, id: own(id), place: 'of' in place ? { ...place, of: own(place.of) } : place })),
      edges: edges.map(edge => ({ ...edge, id: own(edge.id), fromNode: own(edge.fromNode), toNode: own(edge.toNode) })),
    }
  })
  return { cards: plans.flatMap(({ cards }) => cards), edges: plans.flatMap(({ edges }) => edges) }
}

const RENDERERS = {
  mindmap: inSequence(renderMindmap),
  outline: inSequence(renderOutline),
  titles(context, trees, workspace) {
    const heading = workspace === undefined ? '' : `# ${safeLine(workspaceName(context.words, workspace))}\n\n`
    return `${heading}${trees.map(tree => renderTitles(context, tree)).join('\n')}\n`
  },
  // Its id is not the live canvas's, so that an export saved in the vault is never taken for that.
  canvas: (context, trees) => mergeCanvas('export', touched => planAll(context, trees, touched), undefined, undefined).text,
  json(context, trees, workspace) {
    const texts = trees.map(tree => renderJson(context, tree))
    return workspace === undefined ? texts.join('') : `${JSON.stringify({ workspace, trees: texts.map((text): unknown => JSON.parse(text)) }, null, 2)}\n`
  },
} satisfies Record<string, Renderer>

export type ExportFormat = keyof typeof RENDERERS
export const EXPORT_FORMATS = Object.keys(RENDERERS) as ExportFormat[]

type ExportContext = Pick<RenderContext, 'words' | 'level' | 'items'>

/** Trees as one file that stands alone. */
export function exportTrees(trees: readonly Tree[], format: ExportFormat, context: ExportContext, workspace?: string): string {
  const branches = new Map(trees.flatMap(tree => tree.branches.map(branch => [branch.id, branch])))
  return RENDERERS[format]({ ...context, findBranch: id => branches.get(id), pathOf: () => undefined, reuse: (_, make) => make() }, trees, workspace)
}

export const exportTree = (tree: Tree, format: ExportFormat, context: ExportContext): string => exportTrees([tree], format, context)

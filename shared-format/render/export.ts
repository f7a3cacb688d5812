import { mergeCanvas } from '../merge/canvas.ts'
import { plainMarkdown } from '../merge/markdown.ts'
import type { Tree } from '../model.ts'
import { indexOf } from '../tree.ts'
import { planCanvas } from './canvas.ts'
import type { RenderContext } from './context.ts'
import { renderJson } from './json.ts'
import { renderMindmap } from './mindmap.ts'
import { renderOutline } from './outline.ts'

const RENDERERS = {
  mindmap: (context, tree) => plainMarkdown(renderMindmap(context, tree)),
  outline: (context, tree) => plainMarkdown(renderOutline(context, tree)),
  // Its id is not the live canvas's, so that an export saved in the vault is never taken for that.
  canvas: (context, tree) => mergeCanvas('export', touched => planCanvas(context, tree, touched), undefined, undefined).text,
  json: renderJson,
} satisfies Record<string, (context: RenderContext, tree: Tree) => string>

export type ExportFormat = keyof typeof RENDERERS
export const EXPORT_FORMATS = Object.keys(RENDERERS) as ExportFormat[]

/** A tree as one file that stands alone. */
export function exportTree(tree: Tree, format: ExportFormat, context: Pick<RenderContext, 'words' | 'level' | 'items'>): string {
  return RENDERERS[format]({ ...context, findBranch: id => indexOf(tree).branch(id), pathOf: () => undefined, reuse: (_, make) => make() }, tree)
}

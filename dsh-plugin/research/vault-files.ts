import { hash } from '../../shared-format/hash.ts'
import { joined, workspaceName } from '../../shared-format/render/phrases.ts'
import { citationsOf, planResearch, publish, type Published, renderResearchOutline } from '../../shared-format/research/render.ts'
import { fileName } from '../../shared-format/safe-text/file-name.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { canvasMerge, markdownMerge } from '../vault/file-kinds.ts'
import type { FileGroup } from '../vault/groups.ts'
import { type Overview, overviewNames } from '../vault/overview-files.ts'
import { storeOf } from './store.ts'

const NOTHING: Published = { rows: [], edges: [] }

/** A canvas and an outline for each workspace with something recorded. Once written, they are emptied rather than left stale. */
export function researchFiles({ grove, context, settings, selection, writer, workspaces, folderOf }: Overview): FileGroup[] {
  if (!settings.research.enabled || !settings.formats.includes('research')) return []
  const store = storeOf(grove)
  const words = researchWords[grove.configuration().language]
  const recorded = store.recordedWorkspaces()

  return [...new Set([...recorded, ...workspaces])].flatMap((workspace): FileGroup[] => {
    const [canvas, outline] = [`research-${hash(writer.id, workspace)}`, `research-outline-${hash(writer.id, workspace)}`]
    const verdicts = new Map<string, boolean>()
    const isExcluded = (session: string): boolean => verdicts.get(session) ?? Boolean(verdicts.set(session, selection.excludesSession(session)).get(session))
    const shown = recorded.includes(workspace) && !selection.excludesWorkspace(workspace) ? publish(store.read(workspace).graph, isExcluded) : NOTHING
    if (!shown.rows.some(({ node }) => node.standing === 'recorded') && !context.pathOf(canvas) && !context.pathOf(outline)) return []

    const name = workspaceName(context.words, workspace)
    const stem = fileName(name, context.words.noWorkspace)
    const stamp = (): string => hash(
      context.pathOf(outline) ?? '',
      JSON.stringify([shown.edges, shown.rows.map(({ node, parent }) => [node, parent?.id, citationsOf(context, node)])]),
    )
    const files = [
      { id: canvas, ...overviewNames(writer, `${stem} - ${words.research}`, '.canvas'), stamp, merge: canvasMerge(canvas, () => planResearch(context, words, shown)) },
      {
        id: outline, ...overviewNames(writer, `${stem} - ${words.researchOutline}`, '.md'), stamp,
        merge: markdownMerge(() => renderResearchOutline(context, words, outline, joined(name, words.research), shown)),
      },
    ]
    return [{ id: `overview ${canvas}`, folder: folderOf(workspace), sharesFolder: true, workspace, files }]
  })
}

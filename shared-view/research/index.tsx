import { History as HistoryIcon, Import, Plus, Search, Sparkles, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import type { CommandInput, ResearchTree } from '../../shared-format/contract/research.ts'
import { pathTo } from '../../shared-format/research/graph.ts'
import { isSuggestion, type ResearchNode } from '../../shared-format/research/model.ts'
import { search } from '../../shared-format/research/search.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { ActionDialog } from '../actions/action-dialog.tsx'
import { Button, IconButton, Segments } from '../controls/button.tsx'
import { Check } from '../controls/field.tsx'
import { Empty, Notice } from '../controls/notice.tsx'
import { useLive } from '../data/changes.ts'
import { codeOf, messageOf } from '../data/query.ts'
import { useTask } from '../data/task.ts'
import type { Action, ViewHost } from '../host.ts'
import { nextMatch } from '../next-match.ts'
import { Kicker } from './card.tsx'
import { NodeDetails, Section } from './details.tsx'
import { EditDialog, type Editing } from './dialogs.tsx'
import { FilterPanel } from './filter-panel.tsx'
import { countFilters, filtered, UNFILTERED, useFilters } from './filters.ts'
import { History } from './history.tsx'
import { ResearchMap } from './map.tsx'

export interface ResearchViewProps {
  host: ViewHost
  workspace: string
  /** The current conversation. */
  sessionId?: string
}

const NO_TREE: ResearchTree = { nodes: [], edges: [], sessions: [], importable: false }

const matching = ({ rows }: ReturnType<typeof filtered>['shape'], query: string): string[] =>
  (query ? search(rows.map(({ node }) => node), query).map(({ id }) => id) : [])

/** The last tree stays on screen while the other mode's loads. */
function useTree({ call }: ViewHost, workspace: string, activity: boolean): { tree?: ResearchTree; error?: unknown } {
  const { value, error } = useLive(
    call, `${activity} ${workspace}`,
    signal => call('research', { workspace, activity }, signal),
    (tree, { research }) => (research.includes(workspace) ? undefined : tree),
  )
  const [last, setLast] = useState(value)
  if (value && value !== last) setLast(value)
  return { tree: value ?? last, error }
}

function WorkspaceResearch({ host, workspace, sessionId }: ResearchViewProps): ReactNode {
  const { call, language } = host
  const words = researchViewWords[language]
  const [filters, setFilters] = useFilters(host)
  const { tree: loaded, error } = useTree(host, workspace, filters.mode === 'full')
  const tree = loaded ?? NO_TREE
  const [selected, setSelected] = useState<string>()
  const [centre, setCentre] = useState<{ id: string }>()
  const [text, setText] = useState('')
  const [history, setHistory] = useState<{ automatic: boolean }>()
  const [editing, setEditing] = useState<Editing>()
  const [action, setAction] = useState<Action>()
  const task = useTask()

  const query = useDeferredValue(text.trim())
  const nodes = useMemo(() => new Map(tree.nodes.map(node => [node.id, node])), [tree])
  const { shape, context } = useMemo(() => filtered(nodes, filters, sessionId), [nodes, filters, sessionId])
  const matches = useMemo(() => new Set(matching(shape, query)), [shape, query])
  const revealed = useMemo(() => new Set(pathTo(nodes, nodes.get(selected ?? '')?.parentId).map(({ id }) => id)), [nodes, selected])
  const suggestions = tree.nodes.filter(node => isSuggestion(node) && !node.archived).length
  const node = nodes.get(selected ?? '')

  function select(id: string | undefined): void {
    setSelected(id)
    setCentre(undefined)
    if (id) setHistory(undefined)
  }

  function go(id: string | undefined): void {
    select(id)
    if (id) setCentre({ id })
  }

  async function change(command: CommandInput): Promise<void> {
    const { id } = await call('research/change', { workspace, command })
    if (command.action === 'add' || command.action === 'move') go(id)
  }

  const undo = (seq: number): void => task.run(() => call('research/undo', { workspace, seq }))
  const importTree = (): void => task.run(async () => host.notify(words.imported(await call('research/import', { workspace }))))
  const open = ({ sources: [source] }: ResearchNode): void =>
    void (source && tree.sessions.some(({ id }) => id === source.session) && host.openSession(source.session, source.turn))

  function searchKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    // Not `matches`, which lags behind fast typing.
    const hits = matching(shape, text.trim())
    if (event.key === 'Enter' && hits.length > 0) go(nextMatch(hits, selected, event.shiftKey))
    if (event.key === 'Escape') setText('')
  }

  function main(): ReactNode {
    if (!loaded) return <Empty>{error === undefined && viewWords[language].loading}</Empty>
    if (shape.rows.length > 0) {
      const start = shape.rows.findLast(row => row.node.sources.some(({ session }) => session === sessionId))?.node.id
      return (
        // Other filters make another picture, which is fitted afresh.
        <ResearchMap
          key={[filters.mode, filters.session, ...filters.kinds, ...filters.statuses].join()} {...{ language, shape, context, matches, revealed, selected }}
          edges={tree.edges} start={pathTo(nodes, start)[0]?.id} centre={centre} onSelect={select} onOpen={open}
        />
      )
    }
    if (countFilters(filters) > 0) return <Empty><p>{words.noneShown}</p><p><Button onClick={() => setFilters(UNFILTERED)}>{words.clearFilters}</Button></p></Empty>
    return (
      <Empty>
        <p>{words.empty}<br />{words.emptyHint}</p>
        {tree.importable && <p><Button look="primary" icon={Import} disabled={task.busy} onClick={importTree}>{words.import}</Button></p>}
      </Empty>
    )
  }

  function panel(label: string, head: ReactNode, onClose: () => void, body: ReactNode): ReactNode {
    return (
      <section className="grove-details" aria-label={label}>
        <div className="grove-research-head">{head}<IconButton icon={X} label={viewWords[language].close} onClick={onClose} /></div>
        {body}
      </section>
    )
  }

  if (codeOf(error) === 'research-off') return <Empty>{messageOf(error, language)}</Empty>
  const failure = error ?? task.error
  const journal = { host, workspace, revision: tree, onUndo: undo }
  return (
    <div className="grove-research">
      <div className="grove-toolbar">
        <Segments label={words.mode} value={filters.mode} options={[['trunk', words.trunk], ['full', words.full]]} onChange={mode => setFilters({ mode })} />
        {filters.mode === 'trunk' && suggestions > 0 && (
          <Button icon={Sparkles} aria-pressed={filters.suggestions} onClick={() => setFilters({ suggestions: !filters.suggestions })}>{words.suggestions(suggestions)}</Button>
        )}
        <span className="grove-spacer" />
        <span className="grove-hint" role="status">{query && (matches.size > 0 ? viewWords[language].matches(matches.size, false) : viewWords[language].noMatches)}</span>
        <div className="grove-search">
          <Search size={14} />
          <input
            type="search" className="grove-input" aria-label={words.search} placeholder={words.search} maxLength={500} value={text}
            onChange={event => setText(event.target.value)} onKeyDown={searchKey}
          />
        </div>
        <FilterPanel language={language} filters={filters} sessions={tree.sessions} hasCurrent={sessionId !== undefined} onChange={setFilters} />
        <IconButton icon={Plus} label={words.dialogs.add} onClick={() => setEditing({ action: 'add' })} />
        <IconButton icon={HistoryIcon} label={words.history} aria-pressed={history !== undefined} onClick={() => setHistory(history ? undefined : { automatic: false })} />
        {tree.importable && <IconButton icon={Import} label={words.import} disabled={task.busy} onClick={importTree} />}
      </div>
      {failure !== undefined && (
        <div className="grove-banner">
          <Notice kind="error" actions={error === undefined && <IconButton icon={X} label={viewWords[language].close} onClick={task.cancel} />}>{messageOf(failure, language)}</Notice>
        </div>
      )}
      <div className="grove-panes">
        {main()}
        {history && panel(words.history, <h2>{words.history}</h2>, () => setHistory(undefined), (
          <>
            <Check checked={history.automatic} onChange={automatic => setHistory({ automatic })}>{words.showAutomatic}</Check>
            <History {...journal} automatic={history.automatic} />
          </>
        ))}
        {!history && node && panel(words.details, <Kicker language={language} node={node} />, () => select(undefined), (
          <>
            <NodeDetails
              host={host} node={node} tree={tree} onEdit={setEditing} onGo={go} onCommand={command => task.run(() => change(command))}
              onFork={({ session, turn }) => setAction({ kind: 'fork', sessionId: session, turn })}
            />
            <Section title={words.history}><History {...journal} id={node.id} automatic /></Section>
          </>
        ))}
      </div>
      {editing && <EditDialog {...editing} host={host} nodes={nodes} onSave={change} onClose={() => setEditing(undefined)} />}
      {action && <ActionDialog host={host} action={action} onClose={() => setAction(undefined)} />}
    </div>
  )
}

/** Fills its parent, a flex container inside `.grove-view`. */
export const ResearchView = (props: ResearchViewProps): ReactNode => <WorkspaceResearch key={props.workspace} {...props} />

import { Archive } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { branchCard } from '../shared-format/cards.ts'
import type { SearchHit } from '../shared-format/contract/reading.ts'
import { indexOf } from '../shared-format/tree.ts'
import { viewWords } from '../shared-format/words/view.ts'
import { ActionDialog } from './actions/action-dialog.tsx'
import { IconButton, Segments } from './controls/button.tsx'
import { Empty, Notice } from './controls/notice.tsx'
import { WorkspaceSelect } from './controls/workspace-select.tsx'
import { usePref } from './data/pref.ts'
import { codeOf, messageOf, useQuery } from './data/query.ts'
import { hasBranch, useForest, useTree } from './data/trees.ts'
import { Details, Picked } from './details/details.tsx'
import type { Action, ViewHost, ViewName } from './host.ts'
import { forestGraph, type Place, treeGraph } from './map/spots.ts'
import { TreeMap } from './map/tree-map.tsx'
import { Outline } from './outline/outline.tsx'
import { ResearchView } from './research/index.tsx'
import { SearchBox, SearchHits, useSearch } from './search.tsx'

/** What is on screen, for a host's own toolbar buttons. */
export interface ViewState {
  view: ViewName
  /** The selected branch, or else the one that the view follows. */
  sessionId?: string
}

interface GroveViewProps {
  host: ViewHost
  /** The current conversation. Without one, the workspace that was used last. */
  sessionId?: string
  initialView?: ViewName
  views?: readonly ViewName[]
  /** Inside a page that scrolls: no search, and the wheel is left to the page. */
  embedded?: boolean
  toolbar?: ReactNode | ((state: ViewState) => ReactNode)
}

const VIEWS = ['tree', 'forest', 'outline', 'research'] as const
const DEFAULT_VIEWS = ['forest', 'tree', 'outline', 'research'] as const

function SessionView({ host, sessionId, initialView, views: offered = DEFAULT_VIEWS, embedded, toolbar }: GroveViewProps): ReactNode {
  const { call, language } = host
  const words = viewWords[language]
  const [lastView, setLastView] = usePref(host, 'view', VIEWS)
  const [wantedView, setWantedView] = useState(initialView ?? (sessionId ? lastView : 'forest'))
  const [archivedPref, setArchivedPref] = usePref(host, 'archived', ['hidden', 'shown'])
  const [workspace, setWorkspace] = useState<string>()
  /** The branch whose tree and outline are shown, and the session that the tree was loaded by. */
  const [followed, setFollowed] = useState({ branch: sessionId, tree: sessionId })
  const [selected, setSelected] = useState<Place>()
  const [picked, setPicked] = useState<string[]>([])
  const [centre, setCentre] = useState<Place>()
  const [action, setAction] = useState<Action>()

  // Whether research is on does not depend on the workspace.
  const research = useQuery(call, 'research/history', offered.includes('research') ? { workspace: '', limit: 0 } : undefined)
  const views = offered.filter(name => name !== 'research' || codeOf(research.error) !== 'research-off')
  const view = views.includes(wantedView) ? wantedView : views[0] ?? 'tree'
  const liveForest = useForest(call, view === 'forest' || !followed.tree ? (workspace === undefined ? { sessionId } : { workspace, sessionId }) : undefined)
  const forest = liveForest.value
  const treeKey = followed.tree ?? forest?.trees[0]?.id
  const liveTree = useTree(call, view === 'forest' ? undefined : treeKey)
  const tree = liveTree.value
  const error = view === 'forest' ? liveForest.error : liveTree.error ?? liveForest.error
  const branch = tree && (indexOf(tree).branch(followed.branch ?? '') ?? tree.branches[0])

  const search = useSearch(host, goToHit)
  // A match in an archived branch has to be somewhere to be shown.
  const archived = archivedPref === 'shown' || search.query !== ''
  const graph = useMemo(() => {
    const filter = { current: sessionId, archived }
    return view === 'forest' ? forest && forestGraph(forest.trees, filter) : tree && treeGraph(tree, filter)
  }, [view, forest, tree, sessionId, archived])
  const branches = useMemo(
    () => new Map((tree?.branches.map(branchCard) ?? forest?.trees.flatMap(card => card.branches))?.map(card => [card.id, card])),
    [forest, tree],
  )

  function show(next: ViewName): void {
    setWantedView(next)
    setCentre(undefined)
    if (!embedded && views.length > 1) setLastView(next)
  }

  function follow(id: string): void {
    const home = forest?.trees.find(card => hasBranch(card, id))
    setFollowed({ branch: id, tree: tree && hasBranch(tree, id) ? treeKey : home?.id ?? id })
  }

  function select(place: Place | undefined, extend = false): void {
    const before = picked.length > 0 || !selected ? picked : [selected.sessionId]
    const id = place?.sessionId
    const next = !extend || !id ? [] : before.includes(id) ? before.filter(other => other !== id) : [...before, id]
    setPicked(next.length > 1 ? next : [])
    setSelected(extend && next[0] && !next.includes(id ?? '') ? { sessionId: next[0] } : place)
    if (id && view !== 'outline') follow(id)
  }

  function changeWorkspace(path: string): void {
    setWorkspace(path)
    setFollowed({ branch: undefined, tree: undefined })
    select(undefined)
  }

  function goToHit(hit: SearchHit): void {
    const place = { sessionId: hit.sessionId, turn: hit.turn }
    if (view === 'forest' && !branches.has(hit.sessionId)) show('tree')
    if (view !== 'outline') select(place)
    follow(hit.sessionId)
    setCentre(place)
  }

  function main(): ReactNode {
    if (forest?.trees.length === 0 || graph?.roots.length === 0) return <Empty>{words.nothingYet}</Empty>
    if (view === 'research' && tree) return <ResearchView host={host} workspace={tree.workspace} sessionId={sessionId} />
    if (!graph) return <Empty>{error ? '' : words.loading}</Empty>
    if (view === 'outline' && tree && branch) {
      return <Outline key={branch.id} {...{ host, tree, branch, archived, centre }} matches={search.hits} onSelect={select} onFollow={follow} />
    }
    return (
      <TreeMap
        key={`${view} ${tree?.id ?? forest?.workspace}`} {...{ language, graph, selected, picked, centre, embedded }} label={words.views[view]}
        current={sessionId} matches={search.hits} onSelect={select} onOpen={place => host.openSession(place.sessionId, place.turn)}
      />
    )
  }

  function panel(): ReactNode {
    const shared = { host, branches, onAction: setAction, onClose: () => select(undefined) }
    const card = selected && branches.get(selected.sessionId)
    if (view === 'research' || !card) return null
    if (picked.length > 1) return <Picked {...shared} picked={picked} />
    const turn = tree && indexOf(tree).branch(card.id)?.turns.find(({ turn }) => turn === selected.turn)
    const onShowTree = view === 'forest' && views.includes('tree') ? () => show('tree') : undefined
    return <Details {...shared} branch={card} turn={turn} current={sessionId} onShowTree={onShowTree} />
  }

  return (
    <div className="grove grove-view" lang={language}>
      <div className="grove-toolbar">
        {views.length > 1 && <Segments label={words.view} value={view} options={views.map(name => [name, words.views[name]] as const)} onChange={show} />}
        {view === 'forest' && !embedded && <WorkspaceSelect host={host} value={workspace ?? forest?.workspace} onChange={changeWorkspace} />}
        <span className="grove-spacer" />
        {!embedded && view !== 'research' && <SearchBox language={language} search={search} />}
        {view !== 'research' && (
          <IconButton icon={Archive} label={words.showArchived} aria-pressed={archived} disabled={search.query !== ''} onClick={() => setArchivedPref(archived ? 'hidden' : 'shown')} />
        )}
        {typeof toolbar === 'function' ? toolbar({ view, sessionId: branches.has(followed.branch ?? '') ? followed.branch : treeKey }) : toolbar}
      </div>
      {error !== undefined && <div className="grove-banner"><Notice kind="error">{messageOf(error, language)}</Notice></div>}
      <div className="grove-panes">
        {search.query && view !== 'research' && <SearchHits language={language} search={search} />}
        {main()}
        {panel()}
      </div>
      {action && <ActionDialog host={host} action={action} onClose={() => setAction(undefined)} />}
    </div>
  )
}

/** Fills its parent, which needs a height. */
export const GroveView = (props: GroveViewProps): ReactNode => <SessionView key={props.sessionId} {...props} />

import { ArrowUpRight, ChevronsDownUp, ChevronsUpDown, Info } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { branchCard } from '../../shared-format/cards.ts'
import { type Branch, LEVELS, type Tree } from '../../shared-format/model.ts'
import { mainPoints, POINT_MARKS, titleOf } from '../../shared-format/render/phrases.ts'
import { indexOf } from '../../shared-format/tree.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Button, IconButton, Segments } from '../controls/button.tsx'
import { Disclosure } from '../controls/disclosure.tsx'
import { moveFocus } from '../controls/move-focus.ts'
import { Empty } from '../controls/notice.tsx'
import { usePref } from '../data/pref.ts'
import { useMarkRead } from '../data/read.ts'
import { turnsTo } from '../data/trees.ts'
import type { ViewHost } from '../host.ts'
import { Badges, KIND_ICONS, UnreadDot } from '../map/card.tsx'
import { faceOf } from '../map/face.ts'
import { idOf, type Place } from '../map/spots.ts'
import { TurnItems } from './items.tsx'

interface OutlineProps {
  host: ViewHost
  tree: Tree
  branch: Branch
  archived: boolean
  matches?: readonly Place[]
  centre?: Place
  onSelect: (place: Place) => void
  /** Shows another branch's outline. */
  onFollow: (sessionId: string) => void
}

const PAGE = 100

function keyDown(event: KeyboardEvent): void {
  const row = event.target as HTMLElement
  const opens = { ArrowRight: 'false', ArrowLeft: 'true' }[event.key]
  if (opens && row.getAttribute('aria-expanded') === opens) row.click()
  else if (row.matches('button')) moveFocus(event, '.grove-row')
}

export function Outline({ host, tree, branch, archived, matches, centre, onSelect, onFollow }: OutlineProps): ReactNode {
  const { language } = host
  const [words, files] = [viewWords[language], fileWords[language]]
  const [level, setLevel] = usePref(host, 'level', LEVELS)
  const [opened, setOpened] = useState<{ all?: boolean; turns: Record<number, boolean> }>({ turns: {} })
  const [count, setCount] = useState(PAGE)
  const list = useRef<HTMLUListElement>(null)
  const all = useMemo(() => turnsTo(tree, branch.id), [tree, branch.id])
  const found = new Set(matches?.map(idOf))
  const matching = all.filter(row => found.has(idOf({ sessionId: row.branch.id, turn: row.turn.turn })))
  const rows = matching.length > 0 ? matching : all.slice(-count)
  const earlier = matching.length > 0 ? 0 : Math.min(PAGE, all.length - rows.length)
  const newest = all.at(-1)?.turn.turn
  const onPath = new Set([branch.id, ...all.map(row => row.branch.id)])
  const parent = indexOf(tree).branch(branch.parent?.id ?? '')
  useMarkRead(host.call, branch)

  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>(`[data-turn="${centre?.turn ?? newest}"]`)
    if (row && list.current) list.current.scrollTop = row.offsetTop - list.current.clientHeight / 2
  }, [centre])

  const link = (to: Branch, label = ''): ReactNode => {
    const Icon = KIND_ICONS[to.kind]
    return (
      <button key={to.id} type="button" className="grove-row grove-branch-link" onClick={() => onFollow(to.id)}>
        <Icon size={13} /><span className="grove-clip">{label}{titleOf(files, to)}</span>{to.unread && <UnreadDot language={language} />}
      </button>
    )
  }
  const leaving = (from: string, turn: number): ReactNode =>
    indexOf(tree).leaving(from, turn).filter(child => !onPath.has(child.id) && (archived || !child.archived)).map(child => link(child))

  return (
    <div className="grove-outline">
      <div className="grove-outline-head">
        <button type="button" className="grove-row" title={words.details} onClick={() => onSelect({ sessionId: branch.id })}>
          <b className="grove-clip">{titleOf(files, branch)}</b>
        </button>
        <Segments label={words.level} value={level} options={LEVELS.map(name => [name, words.levels[name]] as const)} onChange={setLevel} />
        <IconButton icon={ChevronsUpDown} label={words.expandAll} onClick={() => setOpened({ all: true, turns: {} })} />
        <IconButton icon={ChevronsDownUp} label={words.collapseAll} onClick={() => setOpened({ all: false, turns: {} })} />
      </div>
      <ul ref={list} className="grove-outline-turns" aria-label={words.views.outline} onKeyDown={keyDown}>
        <li>{parent && link(parent, `${words.facts.source} · `)}{leaving(branch.id, 0)}</li>
        {earlier > 0 && <li><Button look="quiet" onClick={() => setCount(count + PAGE)}>{words.showEarlier(earlier)}</Button></li>}
        {rows.map(({ branch: owner, turn }) => {
          const { title, note, badges } = faceOf({ kind: 'turn', branch: branchCard(owner), turn }, language, undefined, true)
          const summary = (
            <>
              <span className="grove-number">{turn.turn}</span>
              <span className="grove-clip" title={title}>{title}</span>
              <span className="grove-marks">{[...new Set(mainPoints(turn.points).map(({ kind }) => POINT_MARKS[kind]))].join(' ')}</span>
              <Badges badges={owner.id === branch.id ? badges : [{ text: files.inherited }]} />
            </>
          )
          const aside = (
            <>
              <IconButton icon={Info} label={`${words.details} · ${files.turn(turn.turn)}`} onClick={() => onSelect({ sessionId: owner.id, turn: turn.turn })} />
              <IconButton icon={ArrowUpRight} label={words.openTurn(turn.turn)} onClick={() => host.openSession(branch.id, turn.turn)} />
            </>
          )
          return (
            <li key={turn.turn} data-turn={turn.turn} data-match={matching.length > 0}>
              <Disclosure
                summary={summary} aside={aside} open={opened.turns[turn.turn] ?? opened.all ?? turn.turn === (centre?.turn ?? newest)}
                onToggle={open => setOpened({ ...opened, turns: { ...opened.turns, [turn.turn]: open } })}
              >
                <TurnItems host={host} sessionId={owner.id} turn={turn} level={level} />
              </Disclosure>
              <div className="grove-indent">{note && <p className="grove-note grove-text">{note}</p>}{leaving(owner.id, turn.turn)}</div>
            </li>
          )
        })}
        {all.length === 0 && <li><Empty>{files.states.empty}</Empty></li>}
      </ul>
    </div>
  )
}

import { Archive, Check, CircleCheck, GitFork, Link, Move, Pencil, Plus, RotateCcw, Unlink, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { CommandInput, ResearchTree } from '../../shared-format/contract/research.ts'
import { joined } from '../../shared-format/render/phrases.ts'
import { edgesAt } from '../../shared-format/research/graph.ts'
import { isDeadEnd, isLive, isOpen, isSuggestion, type ResearchNode, type Source } from '../../shared-format/research/model.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'
import { Button, IconButton } from '../controls/button.tsx'
import type { ViewHost } from '../host.ts'
import type { Editing } from './dialogs.tsx'

interface DetailsProps {
  host: ViewHost
  node: ResearchNode
  tree: ResearchTree
  onEdit: (editing: Editing) => void
  onCommand: (command: CommandInput) => void
  onGo: (id: string) => void
  onFork: (source: Source) => void
}

export const Section = ({ title, children }: { title: string; children: ReactNode }): ReactNode => <div><h3>{title}</h3>{children}</div>

function Actions({ host, node, onEdit, onCommand }: DetailsProps): ReactNode {
  const words = researchViewWords[host.language]
  const { id, standing, archived } = node
  const edit = (action: Editing['action']) => (): void => onEdit({ action, node })
  const accept = <Button look="primary" icon={Check} onClick={() => onCommand({ action: 'accept', id })}>{words.accept}</Button>
  if (!isLive(node)) return standing === 'rejected' && <div className="grove-cluster">{accept}</div>
  return (
    <div className="grove-cluster">
      {standing === 'suggested' && accept}
      <Button icon={X} onClick={isSuggestion(node) ? () => onCommand({ action: 'reject', id }) : edit('reject')}>{words.reject}</Button>
      <Button icon={Pencil} onClick={edit('update')}>{words.edit}</Button>
      {isOpen(node) && !isDeadEnd(node)
        ? <Button icon={CircleCheck} onClick={edit('close')}>{words.close}</Button>
        : <Button icon={RotateCcw} onClick={edit('reopen')}>{words.reopen}</Button>}
      <Button icon={Move} onClick={edit('move')}>{words.move}</Button>
      <Button icon={Link} onClick={edit('link')}>{words.link}</Button>
      <Button icon={Plus} onClick={edit('add')}>{words.addChild}</Button>
      <Button icon={Archive} onClick={() => onCommand({ action: 'archive', id, unarchive: archived })}>{archived ? words.unarchive : words.archive}</Button>
    </div>
  )
}

export function NodeDetails(props: DetailsProps): ReactNode {
  const { host, node, tree, onCommand, onGo, onFork } = props
  const [words, names] = [researchViewWords[host.language], researchWords[host.language]]
  const edges = edgesAt(tree.edges, node.id)
  const titleOf = (id: string): string | undefined => tree.nodes.find(other => other.id === id)?.title
  const facts = joined(node.priority, node.confidence !== undefined && words.confidence(Math.round(node.confidence * 100)), ...node.tags)

  function sourceRow(source: Source): ReactNode {
    const { session, turn } = source
    const { title, startedIn } = tree.sessions.find(({ id }) => id === session) ?? {}
    return (
      <li key={`${session} ${turn}`} className="grove-line">
        <button type="button" className="grove-row" disabled={!title} onClick={() => host.openSession(session, turn)}>
          <span className="grove-clip">{title ?? words.goneConversation}</span>
          {turn !== undefined && <span className="grove-research-turn">{words.turn(turn)}</span>}
        </button>
        {title && <IconButton icon={GitFork} label={words.fork} onClick={() => onFork(startedIn ?? source)} />}
      </li>
    )
  }

  return (
    <>
      <h2>{node.title}</h2>
      {facts && <p className="grove-hint">{facts}</p>}
      {node.digest && <p className="grove-text">{node.digest}</p>}
      {node.summary && <p className="grove-text">{node.summary}</p>}
      {node.reason && <p className="grove-note grove-text">{node.reason}</p>}
      {isSuggestion(node) && <p className="grove-hint">{words.suggestionHint}</p>}
      <Actions {...props} />
      {node.sources.length > 0 && <Section title={words.sources}><ul>{node.sources.map(sourceRow)}</ul></Section>}
      {edges.length > 0 && (
        <Section title={words.links}>
          <ul>
            {edges.map(({ id, from, to, kind, note }) => (
              <li key={id} className="grove-line">
                <button type="button" className="grove-row" onClick={() => onGo(from === node.id ? to : from)}>
                  <span>
                    {from !== node.id && titleOf(from)} <b data-kind={kind}>{names.edges[kind]}</b> {from === node.id ? titleOf(to) : words.thisNode}
                    {note && <span className="grove-hint">{note}</span>}
                  </span>
                </button>
                <IconButton icon={Unlink} label={words.unlink} onClick={() => onCommand({ action: 'unlink', from, to, edgeKind: kind })} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {node.refs.length > 0 && (
        <Section title={words.references}>
          <ul className="grove-list grove-text">{node.refs.map(({ value, label }, n) => <li key={n}>{label} <code>{value}</code></li>)}</ul>
        </Section>
      )}
    </>
  )
}

import { Brain, CircleX, CornerUpLeft, Dot, type LucideIcon, Sparkles, User, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { itemsAt } from '../../shared-format/levels.ts'
import type { Item, Level, ToolCall, Turn } from '../../shared-format/model.ts'
import { pointPhrase, toolsPhrase } from '../../shared-format/render/phrases.ts'
import { gist } from '../../shared-format/safe-text/line.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Disclosure } from '../controls/disclosure.tsx'
import { Notice } from '../controls/notice.tsx'
import { Prose } from '../controls/prose.tsx'
import { messageOf, useQuery } from '../data/query.ts'
import type { ViewHost } from '../host.ts'

/** `session` is the one whose log the seq is in. */
interface Source {
  host: ViewHost
  session: string
}

const Code = ({ text }: { text: string }): ReactNode => <pre className="grove-code" tabIndex={0}>{text}</pre>

function RawEvent({ host, session, seq }: Source & { seq: number }): ReactNode {
  const { value, error } = useQuery(host.call, 'event', { sessionId: session, seq })
  if (error) return <Notice kind="error">{messageOf(error, host.language)}</Notice>
  return <Code text={value ? JSON.stringify(value.event, null, 2) : viewWords[host.language].loading} />
}

interface RowProps extends Source {
  seq: number
  icon?: LucideIcon
  label?: string
  excerpt: string
  children?: ReactNode
}

function Row({ icon: Icon, label, excerpt, children, ...source }: RowProps): ReactNode {
  const summary = <>{Icon && <Icon size={13} className="grove-muted" />}<span className="grove-clip">{label && <b>{label} </b>}{excerpt}</span></>
  return (
    <Disclosure summary={summary}>
      {children}
      <Disclosure summary={<span className="grove-hint">{viewWords[source.host.language].rawEvent}</span>}><RawEvent {...source} /></Disclosure>
    </Disclosure>
  )
}

function ToolRow({ call, ...source }: Source & { call: ToolCall }): ReactNode {
  const { language } = source.host
  return (
    <Row {...source} seq={call.seq} icon={call.failed ? CircleX : Wrench} label={call.name} excerpt={call.subject}>
      <p className="grove-hint">{viewWords[language].arguments}</p>
      <Code text={call.arguments} />
      {call.result !== undefined && <><p className="grove-hint">{fileWords[language][call.failed ? 'failed' : 'result']}</p><Code text={call.result} /></>}
    </Row>
  )
}

function MessageRow({ item, ...source }: Source & { item: Exclude<Item, ToolCall> }): ReactNode {
  const [words, files] = [viewWords[source.host.language], fileWords[source.host.language]]
  const reasoning = item.kind === 'assistant' ? item.reasoning : ''
  const [icon, label] = item.kind === 'event' ? [Dot, item.type]
    : item.kind === 'injection' ? [Dot, files.injected]
    : item.kind === 'bring-back' ? [CornerUpLeft, words.broughtBack]
    : item.kind === 'prompt' ? [User, files.you]
    : item.text ? [Sparkles, words.assistant] : [Brain, files.reasoning]
  if (item.kind === 'assistant' && !item.text && !reasoning) return null
  return (
    <Row {...source} seq={item.seq} icon={icon} label={label} excerpt={gist(item.text || reasoning, 200)}>
      {reasoning && <p className="grove-text grove-muted">{reasoning}</p>}
      {item.text && (item.kind === 'assistant' ? <Prose text={item.text} /> : <p className="grove-text">{item.text}</p>)}
    </Row>
  )
}

/** What happened in a turn. The level chooses the rows; any row opens to all that it holds. */
export function TurnItems({ host, sessionId, turn, level }: { host: ViewHost; sessionId: string; turn: Turn; level: Level }): ReactNode {
  const { value, error } = useQuery(host.call, 'turn', { sessionId, turn: turn.turn }, turn.revision)
  if (error) return <Notice kind="error">{messageOf(error, host.language)}</Notice>
  if (!value) return <p className="grove-hint">{viewWords[host.language].loading}</p>
  const words = fileWords[host.language]
  const source = { host, session: turn.session }
  const calls = new Map(value.items.flatMap(item => (item.kind === 'tool' ? [[item.callId, item] as const] : [])))
  const kept = itemsAt(level, value.items)
  const items = [...value.items.filter(item => item.kind === 'bring-back' && !kept.includes(item)), ...kept]
  const rows = items.map((item, index) => ({
    seq: item.seq,
    row: item.kind === 'tool'
      ? <div key={index} className="grove-indent"><ToolRow {...source} call={calls.get(item.callId) ?? item} /></div>
      : <MessageRow key={index} {...source} item={item} />,
  }))
  const points = turn.points.map((point, index) => ({
    seq: point.seq,
    row: (
      <Row key={`point ${index}`} {...source} seq={point.seq} excerpt={pointPhrase(words, point, 120)}>
        {point.text && <p className="grove-text">{point.text}</p>}
        {point.options?.map(({ label, chosen }, at) => <p key={at} className="grove-text">{chosen ? '☑' : '☐'} {label}</p>)}
      </Row>
    ),
  }))
  const tools = level !== 'compact' ? [] : [...calls.values()].slice(0, 1).map(({ seq }) => ({
    seq,
    row: (
      <Disclosure key="tools" summary={<><Wrench size={13} className="grove-muted" /><span className="grove-clip">{toolsPhrase(words, turn)}</span></>}>
        {[...calls.values()].map(call => <ToolRow key={call.callId} {...source} call={call} />)}
      </Disclosure>
    ),
  }))
  return [...rows, ...tools, ...points].sort((a, b) => a.seq - b.seq).map(({ row }) => row)
}

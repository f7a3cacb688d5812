import type { Context } from '@deepseek-ai/cordis'
import { callController } from './controller.ts'
import { type LoggedEvent, type SessionLog, surface01, withEvents } from './events.ts'
import { findService, requireService } from './services.ts'

export interface Selection {
  provider: string
  model: string
  reasoningEffort?: string
}

interface RequestHeader {
  config: Selection
  adapterDefaults?: Record<string, boolean | undefined>
  /** 0.2 keeps the system prompt among the messages instead. */
  system?: string
  tools?: unknown[]
}

interface Message {
  role: string
  content: readonly unknown[]
}

interface Session {
  deriveMessages(): Message[]
  /** From 0.2. */
  toolHistory?(): unknown
}

interface Query {
  /** From 0.2. */
  observeSession?: unknown
  /** Only on 0.2.2. */
  inspectSession?<Result>(id: string, read: (session: Session) => Result): Promise<Result>
  readSurface(id: string): Promise<{ events: LoggedEvent[] }>
}

interface Agent {
  status: 'idle' | 'running'
  /** From 0.2.1. */
  model?: { current(): Selection | undefined }
}

const agentOf = (ctx: Context, id: string): Agent | undefined => findService<{ get(id: string): Agent | undefined }>(ctx, 'agents')?.get(id)

export const isBusy = (ctx: Context, id: string): boolean => agentOf(ctx, id)?.status === 'running'

const lastHeader = ({ events }: SessionLog): RequestHeader | undefined =>
  (events.findLast(({ type }) => type === 'request/header')?.data as { header: RequestHeader } | undefined)?.header

/** What an adapter filled in was nobody's choice. */
const chosenIn = ({ config, adapterDefaults }: RequestHeader): Selection =>
  Object.fromEntries(Object.entries(config).filter(([key]) => !adapterDefaults?.[key])) as unknown as Selection

function loggedSelection(log: SessionLog): Selection | undefined {
  const header = lastHeader(log)
  const last = log.events.findLast(({ type }) => type === 'request/header' || type === 'model/selection')
  return last?.type === 'model/selection' ? (last.data as Selection) : header && chosenIn(header)
}

/** The model that the session's next turn would use. Asking DSH 0.1 would wake a session that is not loaded, so the log answers for that. */
export async function currentModel(ctx: Context, id: string): Promise<Selection | undefined> {
  const agent = agentOf(ctx, id)
  const asked = agent && !agent.model ? await callController<{ current: Selection }>(ctx, 'models', { sessionId: id }) : undefined
  return agent?.model?.current()
    ?? (asked && 'ok' in asked ? asked.ok.current : undefined)
    ?? await withEvents(ctx, id, loggedSelection)
    ?? findService<{ currentSelection(): Selection | undefined }>(ctx, 'agentDefaultModel')?.currentSelection()
}

async function messagesOf(ctx: Context, id: string): Promise<{ messages: Message[]; toolHistory?: unknown }> {
  const read = (session: Session): { messages: Message[] } =>
    ({ messages: session.deriveMessages(), ...(session.toolHistory && { toolHistory: session.toolHistory() }) })
  const live = requireService<{ get(id: string): Session | undefined }>(ctx, 'sessions').get(id)
  if (live) return read(live)
  const query = findService<Query>(ctx, 'sessionQuery')
  if (query?.inspectSession) return query.inspectSession(id, read)
  const events = query?.observeSession ? (await query.readSurface(id)).events : await withEvents(ctx, id, surface01)
  const messages = events.map(({ data }) => (data as { message?: Message }).message ?? (data as Message))
  return { messages: messages.filter(({ role, content }) => role === 'user' || role === 'tool' || content.length > 0) }
}

/** What the session's next request would start with, so that the provider's cache of it is hit. Nothing while a turn is running. */
export async function contextOf(ctx: Context, id: string): Promise<{ messages: Message[] } | undefined> {
  const { system, tools } = (await withEvents(ctx, id, lastHeader)) ?? {}
  return isBusy(ctx, id) ? undefined : { ...(system !== undefined && { system }), ...(tools && { tools }), ...(await messagesOf(ctx, id)) }
}

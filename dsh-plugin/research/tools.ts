import type { z } from 'zod'
import { describeBadKeys } from '../../shared-format/bad-keys.ts'
import { ReadArguments, RecordArguments, type researchRoutes } from '../../shared-format/contract/research.ts'
import { hash } from '../../shared-format/hash.ts'
import { answer } from '../../shared-format/research/answers.ts'
import { runCommand } from '../../shared-format/research/commands.ts'
import { pathTo } from '../../shared-format/research/graph.ts'
import { correctionLines, receiptLines, section } from '../../shared-format/research/lines.ts'
import { isConfirmed } from '../../shared-format/research/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { researchWords, type ResearchWords } from '../../shared-format/words/research.ts'
import { toolWords } from '../../shared-format/words/research-tools.ts'
import type { Caller, Handlers, Host } from '../actions/host.ts'
import { freshSession } from '../actions/locate.ts'
import type { Session } from '../logs/summary.ts'
import { placeOf, settleGoal } from './extraction.ts'
import type { Follower } from './follow.ts'
import { storeOf } from './store.ts'

/** How long a tool call waits for extraction that is behind. */
const CATCH_UP_MS = 250
const CORRECTIONS_SHOWN = 10

const TEAM_ACTIONS = ['team', 'assign', 'handoff']
const TEAM_PARAMETERS = ['owner', 'leaseUntil', 'toActor', 'renew', 'steal']

function parseArguments<Value>(schema: z.ZodType<Value>, sent: Record<string, unknown>, { errors }: ResearchWords): Value {
  // Some models send null for a parameter that they mean to leave out.
  const given = Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== null))
  const teamWord = TEAM_ACTIONS.find(action => action === given.action) ?? TEAM_PARAMETERS.find(name => given[name] !== undefined)
  if (teamWord) throw new RouteError(400, 'not-supported', errors.noTeams(teamWord))
  if (given.action === 'rollback') throw new RouteError(400, 'not-supported', errors.noRollback)
  const parsed = schema.safeParse(given)
  if (!parsed.success) throw new RouteError(400, 'bad-request', describeBadKeys(parsed.error))
  return parsed.data
}

type ToolRoutes = Pick<typeof researchRoutes, 'research/read' | 'research/record' | 'research/brief'>

export function toolHandlers(host: Host, follower: Follower): Handlers<ToolRoutes> {
  const { grove } = host
  const store = storeOf(grove)

  async function arrive(caller: Caller): Promise<Session> {
    const session = await freshSession(host, caller.sessionId ?? '', caller)
    follower.work(CATCH_UP_MS, session.header.cwd)
    settleGoal(grove, session)
    return session
  }

  /** Each answer opens with what the user has changed since this conversation last heard from the tree. */
  function framed({ header: { id, cwd } }: Session, { language }: Caller, lines: readonly string[]): { text: string } {
    const words = toolWords[language]
    const entries = store.corrections(cwd, store.marksOf(id).told ?? 0)
    const corrections = correctionLines(words, store.read(cwd).graph.nodes, entries).reverse()
    if (entries.length > 0) store.mark(id, { told: entries.at(-1)?.seq })
    follower.announce()
    return { text: [words.frame, ...section(words, words.corrections, corrections, CORRECTIONS_SHOWN), ...(lines.length > 0 ? lines : [words.nothingYet])].join('\n') }
  }

  return {
    async 'research/read'(sent, caller) {
      const { errors } = researchWords[caller.language]
      const args = parseArguments(ReadArguments, sent, researchWords[caller.language])
      const session = await arrive(caller)
      const { graph } = store.read(session.header.cwd)
      const place = placeOf(graph, store.marksOf(session.header.id))
      const asked = args.focus || (args.action === 'frontier' && args.id) || undefined
      if (asked && !graph.nodes.has(asked)) throw new RouteError(404, 'node-not-found', errors.noNode(asked))
      const about = [args.query, ...(session.turns.at(-1)?.prompts ?? [])].join('\n')
      return framed(session, caller, answer({ graph, words: toolWords[caller.language], errors, args, bearing: { ...place, focus: asked ?? place.focus, about } }))
    },

    async 'research/record'(sent, caller) {
      const words = researchWords[caller.language]
      const command = parseArguments(RecordArguments, sent, words)
      const session = await arrive(caller)
      const { id, cwd } = session.header
      const authorship = { by: 'model', action: command.action, actor: command.actor, source: { session: id, turn: session.turns.at(-1)?.turn }, words } as const
      const { result } = store.write(cwd, authorship, draft => {
        const node = runCommand(draft, command, placeOf(draft.graph, store.marksOf(id)))
        const goal = pathTo(draft.graph.nodes, node.id).find(({ kind }) => kind === 'goal')?.id
        if (command.action === 'add') store.mark(id, { focus: node.id, ...(goal && { goal }) })
        return { subject: node.id, lines: receiptLines(toolWords[caller.language], draft, command.action, node) }
      }, ({ subject }) => subject)
      return framed(session, caller, result.lines)
    },

    'research/brief'({ workspace, prompt }, { sessionId = '', language, signal }) {
      if (!grove.configuration().settings.research.brief || signal.aborted) return {}
      follower.work(CATCH_UP_MS, workspace)
      const { graph } = store.read(workspace)
      const marks = store.marksOf(sessionId)
      // It is given again only when someone else has changed something, or compaction has dropped the last one.
      const news = [...graph.nodes.values()].filter(node => isConfirmed(node) && (node.updatedBy !== 'model' || node.writers.some(writer => writer !== sessionId)))
      const compactions = grove.library.sessions.get(sessionId)?.turns.flatMap(({ points }) => points.filter(({ kind }) => kind === 'compaction')).length ?? 0
      const briefed = hash(compactions, news.map(({ id, version }) => `${id} ${version}`).sort().join())
      if (briefed === (marks.briefed ?? hash(0, ''))) return {}
      const words = toolWords[language]
      const args = { action: 'brief', scope: 'workspace' } as const
      const lines = answer({ graph, words, errors: researchWords[language].errors, args, bearing: { ...placeOf(graph, marks), about: prompt } })
      store.mark(sessionId, { briefed })
      if (lines.length === 0 && marks.briefed === undefined) return {}
      return { text: [words.frame, ...(lines.length > 0 ? lines : [words.nothingOpen])].join('\n') }
    },
  }
}

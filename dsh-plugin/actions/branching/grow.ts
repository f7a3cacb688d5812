import { RouteError } from '../../../shared-format/route-error.ts'
import { plainLine } from '../../../shared-format/safe-text/line.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import type { DshPort } from '../../dsh/port.ts'
import type { Session } from '../../logs/summary.ts'
import { lineageStore } from '../../store/lineage.ts'
import type { Caller, Host } from '../host.ts'
import { findBranch } from '../locate.ts'
import { accepted } from '../outcome.ts'
import { ownerOf } from '../owner.ts'
import { guardPrompt } from '../prompt-guard.ts'
import { distinctTitle, numbered, titleFromPrompt } from './titles.ts'

const NOTE_COLUMNS = 48
/** A fork that was begun later than this after the attempt is somebody else's. */
const FORK_MS = 30_000

/** One branch to make. */
export interface Shoot {
  kind: 'fork' | 'clone'
  source: string
  turn: number
  /** Its prompt is logged under this id. */
  requestId: string
  prompt?: string
  title?: string
  card?: string
}

/** How far the making of a branch has come. It is journalled at each step. */
export interface Attempt {
  since: number
  child?: string
}

export interface Grown {
  sessionId: string
  title: string
  /** Why its prompt was not sent. */
  unsent?: string
}

function titleFor(host: Host, { language }: Caller, { kind, source, prompt, title }: Shoot): string {
  const words = branchingWords[language]
  const { sessions } = host.grove.library
  const { tree, branch } = findBranch(host, source) ?? {}
  const neighbours = [...sessions.values()].filter(({ header }) => header.cwd === sessions.get(source)?.header.cwd)
  const taken = new Set([...neighbours.map(session => session.title?.text ?? ''), ...(tree?.branches.map(other => other.title) ?? [])])
  const own = plainLine(title ?? '', Infinity) || titleFromPrompt(prompt ?? '')
  if (own) return distinctTitle(own, numbered, taken)
  return kind === 'clone'
    ? distinctTitle(branch?.title || words.untitled, words.cloneSuffix, taken)
    : distinctTitle(tree?.title || words.untitled, words.branchSuffix, taken)
}

function adopt({ grove }: Host, { language }: Caller, { kind, source, turn, card }: Shoot, child: string): void {
  const prompt = grove.library.sessions.get(source)?.turns.find(other => other.turn === turn)?.prompts[0] ?? ''
  const note = branchingWords[language].defaultNote(turn, plainLine(prompt, NOTE_COLUMNS))
  grove.state.db.transaction(() => {
    lineageStore(grove.state.db).addEdge({ child, parent: source, turn, kind })
    grove.annotations.change(child, stored => ({ ...(stored.note === undefined && { note, noteIsDefault: true }), ...stored, madeByGrove: true, card }))
  })
}

async function make(host: Host, caller: Caller, dsh: DshPort, shoot: Shoot, record: (attempt: Attempt) => void): Promise<Grown> {
  const wanted = titleFor(host, caller, shoot)
  const since = Date.now()
  record({ since })
  const { sessionId } = accepted(await dsh.fork(shoot.source, shoot.kind === 'clone' ? undefined : shoot.turn), caller)
  record({ since, child: sessionId })
  adopt(host, caller, shoot, sessionId)
  const renamed = await dsh.rename(sessionId, wanted)
  const grown: Grown = { sessionId, title: 'ok' in renamed ? renamed.ok.title : wanted }
  try {
    if (shoot.prompt !== undefined) {
      // The source's permissions may have changed since they were looked at.
      await guardPrompt(host, caller, sessionId)
      accepted(await dsh.prompt(sessionId, shoot.prompt, shoot.requestId), caller)
    }
  } catch (error) {
    if (!(error instanceof RouteError)) throw error
    grown.unsent = error.message
  }
  await dsh.flush(sessionId)
  return grown
}

/** One at a time, so that each sees the titles of those before it. */
let queue: Promise<unknown> = Promise.resolve()

/** Makes the branch, and resolves when the forest and the vault show it. A `RouteError` means that nothing was made. */
export function grow(host: Host, caller: Caller, shoot: Shoot, record: (attempt: Attempt) => void): Promise<Grown> {
  const grown = queue.then(async () => {
    const dsh = await ownerOf(host, caller, shoot.source)
    const made = await host.grove.library.holdNew(make(host, caller, dsh, shoot, record))
    await host.sync.refresh([made.sessionId])
    return made
  })
  queue = grown.catch(() => undefined)
  return grown
}

/** After a crash: the branch that an attempt made, if the logs show one. Its prompt is never sent late. */
export async function recover(host: Host, caller: Caller, shoot: Shoot, { since, child }: Attempt): Promise<Grown | undefined> {
  const { library, state } = host.grove
  await host.sync.look()
  const kept = library.sessions.get(shoot.source)?.turns.find(({ turn }) => turn === shoot.turn)?.key
  const fits = ({ header, turns, inherited }: Session): boolean =>
    header.createdAt >= since && header.createdAt < since + FORK_MS && header.origin !== 'subagent' && !lineageStore(state.db).edgeTo(header.id)
    && turns[inherited - 1]?.key === kept && (kept !== undefined || header.parentSession === shoot.source)
  const [found, rival] = [...library.sessions.values()].filter(session => (child ? session.header.id === child : fits(session)))
  if (!found || rival) return undefined

  const sessionId = found.header.id
  adopt(host, caller, shoot, sessionId)
  await host.sync.refresh([sessionId])
  const isSent = shoot.prompt === undefined || (await (await ownerOf(host, caller, sessionId)).wasPrompted(sessionId, shoot.requestId))
  return { sessionId, title: findBranch(host, sessionId)?.branch.title ?? '', unsent: isSent ? undefined : branchingWords[caller.language].stoppedMidway }
}

import { onFirstUse } from '../first-use.ts'
import type { Branch, BranchPoint, BranchState, PointKind, Stats, Tree, Turn } from '../model.ts'
import { plainLine, safeLine } from '../safe-text/line.ts'
import { cacheHitRate, totalTokens } from '../stats.ts'
import { indexOf } from '../tree.ts'
import type { FileWords } from '../words/files.ts'
import { noteLink, type RenderContext } from './context.ts'

// Unless it says otherwise, a phrase is plain text: the caller makes it safe for the place where it goes.

export const POINT_MARKS: Record<PointKind, string> = {
  replace: '✏️', retry: '🔁', question: '❓', approval: '🔐', subagent: '🤖', workflow: '🧩', team: '👥',
  goal: '🎯', todo: '📋', plan: '🧭', compaction: '📦', model: '🔀', fork: '🌿',
}

const STATE_MARKS: Record<BranchState, string> = {
  empty: '🌱', running: '⏳', waiting: '✋', completed: '', failed: '❌', cancelled: '🛑', blocked: '🚫', truncated: '✂️', interrupted: '🛑', forked: '✂️',
}

export const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ')

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n')

export const titleOf = (words: FileWords, named: { title: string }): string => named.title || words.untitled

export const markOf = (branch: Branch): string => (branch.kind === 'subagent' ? POINT_MARKS.subagent : POINT_MARKS.fork)

/** Nothing for a completed one, which is the normal case. */
export const statePhrase = (words: FileWords, state: BranchState): string => (state === 'completed' ? '' : `${STATE_MARKS[state]} ${words.states[state]}`)

export function turnLabel(words: FileWords, turn: Turn): string {
  if (turn.trigger === 'bring-back') return `↩️ ${words.broughtBack}`
  return turn.prompts[0] || (turn.trigger ? words.startedBy(turn.trigger) : words.turn(turn.turn))
}

/** A point's kind, subject and outcome. A question's outcome is what was chosen. */
export function pointPhrase(words: FileWords, point: BranchPoint, columns: number): string {
  const outcomes: Partial<Record<string, string>> = words.outcomes
  const outcome = point.outcome === 'answered'
    ? point.options?.filter(({ chosen }) => chosen).map(({ label }) => label).join(', ')
    : point.outcome && (Object.hasOwn(outcomes, point.outcome) ? outcomes[point.outcome] : point.outcome)
  // A summary or a plan is Markdown of any length, and starts with a heading.
  const text = point.kind === 'compaction' ? '' : plainLine(point.kind === 'plan' ? point.text.replace(/^#+ |\n[^]*/g, '') : point.text, columns)
  const subject = point.kind === 'question' ? text : [words.points[point.kind], text].filter(Boolean).join(': ')
  return `${POINT_MARKS[point.kind]} ${subject}${outcome ? ` → ${plainLine(outcome, columns)}` : ''}`
}

/** The points of a turn, less those that the tree draws as a branch. */
export const pointsBeside = (tree: Tree, turn: Turn): BranchPoint[] =>
  turn.points.filter(({ childId }) => !childId || !indexOf(tree).branch(childId))

/** For a small space: every question, and the last of each other kind. */
export const mainPoints = (points: readonly BranchPoint[]): BranchPoint[] =>
  points.filter(point => point.kind === 'question' || point === points.findLast(({ kind }) => kind === point.kind))

export function toolsPhrase(words: FileWords, turn: Turn): string {
  const names = turn.tools.slice(0, 4).map(([name, calls]) => (calls > 1 ? `${name} ×${calls}` : name))
  return `${words.toolCalls(turn.stats.toolCalls)}: ${names.join(', ')}${turn.tools.length > 4 ? ', …' : ''}`
}

const short = onFirstUse(() => new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }))

export const tokenCount = (stats: Stats): string => short().format(totalTokens(stats.usage))

export const tokensPhrase = (words: FileWords, stats: Stats): string => (totalTokens(stats.usage) > 0 ? words.tokens(tokenCount(stats)) : '')

export const cachePercent = (stats: Stats): number => Math.round(cacheHitRate(stats.usage) * 100)

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return seconds > 0 ? `${seconds} s` : ''
  return seconds < 3600 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

export function statsPhrase(words: FileWords, stats: Stats): string {
  return joined(
    duration(stats.durationMs),
    stats.steps > 1 && words.steps(stats.steps),
    stats.toolCalls > 0 && words.toolCalls(stats.toolCalls),
    tokensPhrase(words, stats),
    stats.usage.cacheRead > 0 && words.cached(cachePercent(stats)),
  )
}

/** Local time, in the form of Obsidian's date-and-time properties. */
export const timestamp = (time: number): string => new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19)

export const dateAndTime = (time: number): string => timestamp(time).slice(0, 16).replace('T', ' ')

export const workspaceName = (words: FileWords, folder: string): string => folder.split(/[\\/]/).findLast(Boolean) ?? words.noWorkspace

/** Safe Markdown: the branch's title, linked to its note if it has one. */
export function branchLink(context: RenderContext, branch: Branch, turn = 0): string {
  const title = titleOf(context.words, branch)
  return noteLink(context, branch, title, turn) ?? safeLine(title, 80)
}

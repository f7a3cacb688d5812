import { existsSync } from 'node:fs'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import type { Home } from '../../home.ts'
import { causeOf, systemLanguage } from '../../problems.ts'
import type { Database } from '../../store/database.ts'
import { moveLogs } from '../../store/move-logs.ts'
import { openState } from '../../store/state.ts'
import { type Deletion, isWaiting, listDeletions, trashFolder, undelete } from '../../store/trash.ts'
import { type HomeOptions, requireHome } from './open-home.ts'
import { possibleHosts } from './running-dsh.ts'
import { say } from './terminal.ts'

const words = branchingWords[systemLanguage()]

const lineOf = ({ session, title }: Deletion): string => `${session}  ${title}`

function withDeletions(options: HomeOptions, work: (deletions: Deletion[], home: Home, db: Database) => void): void {
  const home = requireHome(options)
  if (!existsSync(home.grove)) return say(words.noneDeleted)
  const { db } = openState(home.grove)
  try {
    work(listDeletions(db, home), home, db)
  } finally {
    db.close()
  }
}

/** Removing the log of a loaded session breaks it. */
function requireStopped(home: Home): void {
  let pids: number[]
  try {
    pids = possibleHosts(home)
  } catch (error) {
    throw new Error(words.cannotList(causeOf(error)), { cause: error })
  }
  if (pids.length > 0) throw new Error(words.dshRunning(pids))
}

export const purge = (options: HomeOptions): void => withDeletions(options, (deletions, home) => {
  requireStopped(home)
  const waiting = deletions.filter(isWaiting)
  for (const deletion of waiting) {
    moveLogs(deletion.folder, deletion.trash)
    say(lineOf(deletion))
  }
  say(words.purged(waiting.length, trashFolder(home)))
})

export const bringBackDeleted = (text: string | undefined, options: HomeOptions): void => withDeletions(options, (deletions, _, db) => {
  const tops = deletions.filter(({ session, top }) => session === top)
  if (text === undefined) return say(tops.map(lineOf).join('\n') || words.noneDeleted)
  const matches = tops.filter(({ session, title }) => session === text || title.toLowerCase().includes(text.toLowerCase()))
  const [chosen] = matches
  if (!chosen || matches.length > 1) throw new Error(words.notOneMatch(text, matches.length))
  // The top goes last, so that after a failure it is still listed.
  for (const deletion of deletions.filter(({ top }) => top === chosen.top).reverse()) undelete(db, deletion)
  say(words.undeleted(chosen.title))
})

import { basename } from 'node:path'
import type { Output, Parsed } from '../../../shared-format/contract/index.ts'
import { RouteError } from '../../../shared-format/route-error.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import { watchArchive } from '../../forest/archive.ts'
import { sessionFolders } from '../../logs/log-folder.ts'
import { type Deletion, isWaiting, listDeletions, recordDeletions } from '../../store/trash.ts'
import type { Caller, Host } from '../host.ts'
import { once } from '../once.ts'
import { ownerOf } from '../owner.ts'
import { isConversation, refusalToDelete, setArchived, subtreeOf } from './subtree.ts'

async function trash({ dsh }: Host, deletions: readonly Deletion[]): Promise<void> {
  // A log that cannot be moved stays where it is, and the purge says why.
  for (const { session, folder, trash } of deletions.filter(isWaiting)) await dsh.moveUnderLease(session, folder, trash).catch(() => false)
}

/** DSH 0.2 lets go of a session's lease only when it stops, so most logs move at the next start. Not those that the user has unarchived since. */
export async function trashLeftovers(host: Host): Promise<void> {
  const { state, home } = host.grove
  const waiting = listDeletions(state.db, home).filter(isWaiting)
  const archived = waiting.length > 0 ? watchArchive(home)() : undefined
  const revived = new Set(waiting.filter(({ session }) => !archived?.has(session) && host.grove.annotations.of(session).madeByGrove).map(({ top }) => top))
  await trash(host, waiting.filter(({ top }) => !revived.has(top)))
}

export function deleteSubtree(host: Host, caller: Caller, input: Parsed<'delete'>): Promise<Output<'delete'>> {
  const { state: { db }, home } = host.grove
  const words = branchingWords[caller.language]
  const top = input.sessionId

  async function finish(): Promise<Output<'delete'> | undefined> {
    const deletions = listDeletions(db, home).filter(deletion => deletion.top === top)
    if (deletions.length === 0) return undefined
    const sessionIds = deletions.map(({ session }) => session)
    await trash(host, deletions)
    await host.sync.look()
    if (!deletions.some(isWaiting)) return { sessionIds, logs: 'trashed', notice: words.trashed }
    return { sessionIds, logs: 'pending', notice: (await host.dsh.storage()).leases ? words.pendingRestart : words.pending }
  }

  return once(host, caller, 'delete', input, async record => {
    const branches = await subtreeOf(host, caller, top)
    const { logRoot, archiveStopsWork } = await host.dsh.storage()
    const refusal = refusalToDelete(branches, logRoot, caller)
    if (refusal) throw refusal
    const folders = new Map(sessionFolders(logRoot ?? '', () => undefined).map(folder => [basename(folder), folder]))
    const deletions = branches.map(({ id, title }) => {
      const folder = folders.get(id)
      if (folder === undefined) throw new RouteError(501, 'other-backend', words.otherBackend)
      return { session: id, top, title, folder }
    })

    record(true)
    await setArchived(host, caller, branches, true)
    if (!archiveStopsWork) for (const { id } of branches.filter(isConversation)) await (await ownerOf(host, caller, id)).cancel(id)
    recordDeletions(db, home, deletions)
    return (await finish()) as Output<'delete'>
  }, finish)
}

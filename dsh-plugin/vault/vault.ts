import type { Tree } from '../../shared-format/model.ts'
import type { Status } from '../../shared-format/status.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import type { Configuration } from '../configuration.ts'
import type { Grove } from '../grove.ts'
import { researchFiles } from '../research/vault-files.ts'
import type { FileRecords } from '../store/file-records.ts'
import { createLease } from '../store/lease.ts'
import { createAudit } from './audit.ts'
import type { FileGroup } from './groups.ts'
import { createHandover } from './handover.ts'
import { workspaceFolderName, writerOf } from './identity.ts'
import { isOverview, overviewFiles } from './overview-files.ts'
import { createRenderContexts } from './render-contexts.ts'
import { select } from './selection.ts'
import { openShelves, type Shelves } from './shelves.ts'
import { treeFiles } from './tree-files.ts'
import { createGroupWriter, type Written } from './writer.ts'

const FIRST_RETRY_MS = 1000
const LAST_RETRY_MS = 60_000
/** How long a new conversation's files wait for the model to title it, so that they are not named twice. */
const TITLE_WAIT_MS = 10_000
/** Overviews cover every tree, so they get at most this share of the time. */
const OVERVIEW_SHARE = 0.1
const OVERVIEWS = 'overview '
const VAULT_PROBLEMS = ['vault-missing', 'vanished', 'unreadable', 'foreign', 'write', 'excluded'] as const

/** Keeps one vault in step with the forest. */
export interface Vault {
  root: string
  shelves: Shelves
  configure(configuration: Configuration): void
  /** These trees may have changed. */
  touch(treeIds: Iterable<string>): void
  touchOverviews(): void
  /** Takes the lease if it is free, and looks at what has happened to the files. */
  inspect(): void
  /**
   * Writes what is due, the newest first, one tree at each step, and yields how many files that took.
   * Until every log has been read, it leaves out the trees that may be incomplete, and the overviews.
   */
  write(everyLogRead: boolean, only?: ReadonlySet<string>): Generator<number>
  /** For a process that is about to end: whatever is only waiting for its turn is due now. */
  hurry(): void
  /** How many groups `write` would look at now. */
  countDue(): number
  /** When `write` next has something to do. */
  dueAt(): number | undefined
  state(): Exclude<Status['state'], 'no-vault' | 'syncing'>
  currentRecords(): FileRecords
  groupOf(tree: Tree): FileGroup
  /** After a failure, some change may have been taken in without its tree being touched. Then nothing is handed over. */
  close(inGoodOrder: boolean): void
}

export function openVault(root: string, initial: Configuration, grove: Grove): Vault {
  const { home, state, library, forest, problems } = grove
  const identity = writerOf(home, state)
  const shelves = openShelves(root, home, state)
  const { disk, records } = shelves
  const lease = createLease(home.grove, root, () => disk.sweep())
  const audit = createAudit(shelves, problems)
  const writer = createGroupWriter(shelves, problems)
  const handover = createHandover(grove, records)
  /** The groups to write, each with the time from which it may be. */
  const due = new Map<string, number>()
  const failingSince = new Map<string, number>()
  /** For each group, the folder under which its last failure would have been reported. */
  const folders = new Map<string, string>()
  let configuration = initial
  let selection = select(forest, initial.settings)
  let contexts = createRenderContexts(grove, initial, selection, writer.pathOf)
  let standing: 'writing' | 'paused' | 'standby' | 'opening' = lease.take() ? 'opening' : 'standby'
  let overviewsFrom = 0

  function touch(groups: Iterable<string>): void {
    for (const group of groups) {
      if (!isOverview(group)) due.set(group, 0)
      due.set(OVERVIEWS, overviewsFrom)
    }
  }

  function touchAll(): void {
    touch([OVERVIEWS, ...forest.treeIds(), ...records.all().map(({ group }) => group)])
  }

  function inspect(displaced?: ReadonlySet<string>): void {
    standing = lease.take() ? 'paused' : 'standby'
    if (standing === 'standby') return
    try {
      const changed = disk.isThere() ? inspectFiles(displaced) : problems.report('vault-missing', root)
      problems.clear('write', root)
      if (!changed) return
      standing = 'writing'
      touch(changed)
    } catch (error) {
      // Such as a network drive that has dropped off.
      problems.report('write', root, error)
    }
  }

  function inspectFiles(displaced?: ReadonlySet<string>): Set<string> | undefined {
    problems.clear('vault-missing')
    if (records.refresh()) {
      shelves.finder.expire()
      for (const code of ['foreign', 'unreadable', 'write'] as const) problems.clear(code)
      const left = handover.take(configuration)
      if (left) for (const group of left) due.set(isOverview(group) ? OVERVIEWS : group, 0)
      else touchAll()
    }
    return audit.run(displaced)
  }

  const folderOf = (workspace: string): string => `${configuration.settings.folder}/${workspaceFolderName(state, fileWords[configuration.language], workspace)}`

  const groupOf = (tree: Tree): FileGroup => treeFiles(contexts.of(tree.id), tree, configuration.settings.formats, folderOf(tree.workspace))

  const isWritten = (id: string): boolean => records.inGroup(id).length > 0

  function titleDueAt({ id, branches: [root, other] }: Tree): number {
    const isUntitled = root?.state === 'running' && !other && root.turns.length === 1 && library.sessions.get(root.id)?.title?.by !== 'chosen'
    return isUntitled && !isWritten(id) ? Math.min(Date.now(), root.updatedAt) + TITLE_WAIT_MS : 0
  }

  /** Runs `write`, and schedules whatever it could not finish. One group's failure never stops the others. */
  function attempt(id: string, subject: string, write: () => Written): number {
    let written: Written = { files: 0, lost: new Set(), failed: true }
    try {
      written = write()
      problems.clear('write', subject)
    } catch (error) {
      problems.report('write', subject, error)
    }
    const { files, lost, failed, retryAt } = written
    if (failed) {
      // Ever more slowly, since each try renders the files again.
      const since = failingSince.get(subject) ?? Date.now()
      failingSince.set(subject, since)
      due.set(id, Date.now() + Math.min(LAST_RETRY_MS, FIRST_RETRY_MS + (Date.now() - since) / 2))
    } else failingSince.delete(subject)
    if (retryAt !== undefined) due.set(id, retryAt)
    if (lost.size > 0) {
      due.set(id, 0)
      inspect(lost)
    }
    return files
  }

  function writeGroup(id: string, group: FileGroup): number {
    problems.clear('write', folders.get(group.id) ?? group.folder)
    folders.set(group.id, group.folder)
    return attempt(id, group.folder, () => writer.write(group, configuration.stamp))
  }

  function writeTree(id: string): number {
    const tree = selection.tree(id)
    let files = 0
    if (tree && titleDueAt(tree) > Date.now()) due.set(id, titleDueAt(tree))
    else if (tree && (isWritten(id) || selection.isRecent(tree))) {
      files += writeGroup(id, groupOf(tree))
    }
    for (const record of records.inGroup(id)) {
      const isThere = record.session === undefined ? forest.tree(id) !== undefined : forest.treeIdOf(record.session) !== undefined
      if (record.status !== 'live' || isThere || library.isUnreadable(record.session ?? id) || standing !== 'writing') continue
      files += attempt(id, record.path, () => writer.markGone(record, fileWords[configuration.language]))
    }
    return files
  }

  function writeOverviews(): number {
    const start = Date.now()
    const trees = forest.treeIds().filter(id => records.inGroup(id).some(({ status }) => status === 'live')).flatMap(id => selection.tree(id) ?? [])
    // A forest whose last tree has left is emptied, so that no excluded title stays in it.
    const workspaces = records.all().flatMap(({ group, workspace }) => (isOverview(group) && workspace !== undefined ? [workspace] : []))
    const overview = { grove, context: contexts.of(OVERVIEWS), settings: configuration.settings, selection, writer: identity, trees, workspaces, folderOf }
    const groups = [...researchFiles(overview), ...overviewFiles(overview)]
    const files = groups.reduce((sum, group) => sum + (standing === 'writing' ? writeGroup(OVERVIEWS, group) : 0), 0)
    const excluded = records.all().filter(record => record.status !== 'deleted' && selection.excludes(record)).length
    if (excluded > 0) problems.report('excluded', root, excluded)
    else problems.clear('excluded')
    overviewsFrom = Date.now() + Math.min(5000, (Date.now() - start) / OVERVIEW_SHARE)
    return files
  }

  /** Writing it before all its sessions are read would take cards away, only to put them back elsewhere. */
  const isComplete = (id: string): boolean =>
    forest.isSettled(id) && forest.tree(id) !== undefined && records.inGroup(id).every(({ session, status }) => !session || status !== 'live' || library.sessions.has(session))

  function* write(everyLogRead: boolean, only?: ReadonlySet<string>): Generator<number> {
    if (standing === 'opening' || (standing === 'writing' && due.size > 0 && !disk.isThere())) inspect()
    if (standing !== 'writing') return
    const isDue = (id: string): boolean => (due.get(id) ?? Infinity) <= Date.now()
    const ready = [...(only ?? due.keys())].filter(id => id !== OVERVIEWS && isDue(id) && (everyLogRead || isComplete(id)))
    for (const id of ready.sort((a, b) => (forest.tree(b)?.updatedAt ?? 0) - (forest.tree(a)?.updatedAt ?? 0))) {
      if (standing !== 'writing') return
      if (!due.delete(id)) continue
      const files = writeTree(id)
      if (files > 0) touch([OVERVIEWS, ...contexts.linkingTo(id)])
      yield files
    }
    if (everyLogRead && !only && standing === 'writing' && isDue(OVERVIEWS) && due.delete(OVERVIEWS)) yield writeOverviews()
  }

  return {
    root,
    shelves,
    touch: treeIds => touch([...treeIds].flatMap(id => [id, ...contexts.linkingTo(id)]).concat(contexts.mendable())),
    write,
    groupOf,
    touchOverviews: () => touch([OVERVIEWS]),
    currentRecords() {
      records.reload()
      return records
    },
    inspect: () => inspect(),
    countDue: () => (standing === 'writing' ? [...due.values()].filter(from => from <= Date.now()).length : 0),
    dueAt: () => (standing === 'writing' && due.size > 0 ? [...due.values()].reduce((a, b) => Math.min(a, b)) : undefined),
    state: () => (standing === 'opening' ? 'waiting' : standing !== 'writing' ? standing : due.size > 0 ? 'waiting' : 'current'),

    hurry() {
      overviewsFrom = 0
      for (const id of due.keys()) due.set(id, 0)
    },

    configure(next) {
      if (next === configuration) return
      configuration = next
      selection = select(forest, next.settings)
      contexts = createRenderContexts(grove, next, selection, writer.pathOf)
      touchAll()
    },

    close(inGoodOrder) {
      // Links between trees and problems are known only from looking, so the next process has to look at those again.
      const overviews = problems.has('excluded') ? [OVERVIEWS] : []
      const linking = contexts.linking().filter(group => !isOverview(group))
      if (inGoodOrder && standing === 'writing') handover.leave(configuration, [...due.keys(), ...overviews, ...linking])
      // A `write` that is under way stops at its next step.
      standing = 'standby'
      lease.release()
      for (const code of VAULT_PROBLEMS) problems.clear(code)
    },
  }
}

import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'
import type { Language } from '../shared-format/model.ts'
import type { Pass, Status } from '../shared-format/status.ts'
import { realPath } from './files.ts'
import { watchArchive } from './forest/archive.ts'
import { type ReadAhead, readAhead } from './forest/read-ahead.ts'
import type { Grove } from './grove.ts'
import { importOldPlugins } from './imports/index.ts'
import type { StoredLog } from './logs/sources.ts'
import { openVault, type Vault } from './vault/vault.ts'

const POLL_MS = 1000
/** Looking for changes that nobody announced gets at most this share of the time. */
const POLL_SHARE = 0.02
/** Long work pauses this often, so that requests and new turns get through. */
const SLICE_MS = 15
/** What nobody is waiting for is held back for this long at most. */
const HOLD_MS = 5000
const FEW_TREES = 20
const BACKUP_CHECK_MS = 600_000

/** The flow from logs to vault. One pass runs at a time. */
export interface Sync {
  /** Resolves when the first pass has ended. Until then a tree may lack branches whose logs are unread. */
  caughtUp: Promise<void>
  /** While watching: starts a full pass now, and resolves when that has ended. */
  look(): Promise<void>
  /** While watching: the logs of these sessions have something new. Resolves when they are read and their trees written, ahead of any history. */
  refresh(sessionIds: Iterable<string>): Promise<void>
  /** While watching: whether to leave the cores to a busy DSH. `look` and `refresh` are served all the same. */
  holdBack(isHeld: boolean): void
  /** Passes until nothing is waiting to be written, or for `patienceMs` at most. Returns how many files it wrote. */
  settle(patienceMs: number): Promise<number>
  /** Passes until `signal` aborts, and then takes in the last announced changes. */
  watch(signal: AbortSignal): Promise<void>
  status(language?: Language): Status
  vault(): Vault | undefined
  close(): void
}

/** A fork on DSH 0.2 names no source, so it may be read long after it. A tree that keeps growing is written the 1st, 2nd, 4th, 8th… time. */
function createRewriteLimit(): (treeId: string) => boolean {
  const counts = new Map<string, number>()
  return id => {
    const count = (counts.get(id) ?? 0) + 1
    counts.set(id, count)
    return Number.isInteger(Math.log2(count))
  }
}

export function createSync(grove: Grove): Sync {
  const { library, forest, annotations, problems, events } = grove
  const archiveChanges = watchArchive(grove.home)
  const announced = new Map<string, (() => void)[]>()
  const lookers: (() => void)[] = []
  let hasCaughtUp: () => void
  const caughtUp = new Promise<void>(resolve => (hasCaughtUp = resolve))
  let vault: Vault | undefined
  let progress: Status['progress'] = { done: 0, total: 0 }
  let everyLogRead = false
  let tally: Pass = { logs: 0, files: 0, readMs: 0, writeMs: 0 }
  let lastPass: Pass | undefined
  let filesWritten = 0
  let hasFailed = false
  let breathedAt = 0
  let backUpAt = 0
  let heldUntil = 0
  let wake = new AbortController()
  let stop: AbortSignal | undefined

  /** Before any writing, so that a new exclusion also holds for the rest of a long pass. */
  function configure(): void {
    const configuration = grove.configuration()
    const root = configuration.settings.vault ? realPath(configuration.settings.vault) : undefined
    if (vault?.root !== root) {
      vault?.close(true)
      vault = root === undefined ? undefined : openVault(root, configuration, grove)
    }
    vault?.configure(configuration)
  }

  function publish(touched: ReadonlySet<string>, sessionIds: readonly string[]): void {
    if (touched.size === 0) return
    vault?.touch(touched)
    events.emit('trees', touched, sessionIds)
  }

  function update(logsChanged: readonly string[]): Set<string> {
    const sessionIds = [...logsChanged, ...annotations.refresh()]
    const touched = forest.update(sessionIds)
    publish(touched, sessionIds)
    return touched
  }

  /** Returns the trees that this touches. */
  async function read(logs: readonly StoredLog[], ahead?: ReadAhead): Promise<Set<string>> {
    const start = performance.now()
    const ids: string[] = []
    for (const log of logs) {
      await ahead?.reached(log)
      const id = await library.read(log)
      if (id !== undefined) ids.push(id)
    }
    const touched = update(ids)
    tally.logs += ids.length
    tally.readMs += performance.now() - start
    return touched
  }

  async function write(between?: () => Promise<void>, only?: ReadonlySet<string>): Promise<void> {
    let start = performance.now()
    for (const files of vault?.write(everyLogRead, only) ?? []) {
      tally.files += files
      tally.writeMs += performance.now() - start
      grove.check()
      await between?.()
      if (between && stop?.aborted) return
      start = performance.now()
    }
  }

  async function takeAnnounced(): Promise<void> {
    if (announced.size === 0) return
    const taken = new Map(announced)
    announced.clear()
    try {
      configure()
      await read(await library.find(taken.keys()))
      const trees = new Set([...taken.keys()].flatMap(id => forest.treeIdOf(id) ?? []))
      const start = performance.now()
      for (const files of vault?.write(everyLogRead, trees) ?? []) tally.files += files
      tally.writeMs += performance.now() - start
    } finally {
      for (const done of [...taken.values()].flat()) done()
    }
  }

  async function giveWay(): Promise<void> {
    if (performance.now() - breathedAt < SLICE_MS) return
    events.emit('status', status())
    await breathe()
    configure()
    await takeAnnounced()
    breathedAt = performance.now()
  }

  async function finish(): Promise<void> {
    configure()
    // With a new vault or new settings, every log has been read and every tree is still to be written.
    const writing = { done: 0, total: vault?.countDue() ?? 0 }
    if (writing.total > FEW_TREES) progress = writing
    await write(() => {
      writing.done = Math.min(writing.done + 1, writing.total)
      return giveWay()
    })
    grove.check()
    if (tally.logs + tally.files > 0) lastPass = tally
    filesWritten += tally.files
    tally = { logs: 0, files: 0, readMs: 0, writeMs: 0 }
    progress = undefined
    events.emit('status', status())
  }

  /** Reads a little, writes those trees, and so on. What it leaves unwritten stays due. Returns false if it was stopped before the end. */
  async function readAll(families: readonly StoredLog[][], fresh: readonly StoredLog[]): Promise<boolean> {
    const total = families.reduce((sum, logs) => sum + logs.length, 0)
    everyLogRead = false
    if (total > 0) progress = { done: 0, total }
    const ahead = vault && readAhead(grove.home.grove, fresh)
    const unwritten = new Set<string>()
    const isWorthWriting = createRewriteLimit()
    let writeAt = 0
    try {
      for (const logs of families) {
        await giveWay()
        // A few are worth finishing, since the overviews wait for all of them.
        if (stop?.aborted && families.length > FEW_TREES) return false
        for (const id of await read(logs, ahead)) unwritten.add(id)
        if (progress) progress.done += logs.length
        if (performance.now() < writeAt) continue
        await write(giveWay, new Set([...unwritten].filter(isWorthWriting)))
        unwritten.clear()
        writeAt = performance.now() + SLICE_MS
      }
    } finally {
      await ahead?.stop()
    }
    return (everyLogRead = true)
  }

  /** Returns how long the looking took, without the work that it found. */
  async function pass(): Promise<number> {
    const start = performance.now()
    configure()
    vault?.inspect()
    const { removed, families, fresh } = await library.scan()
    const lookingMs = performance.now() - start
    const archived = archiveChanges()
    if (archived) publish(forest.setArchived(archived), [])
    update(removed)

    if (!(await readAll(families, fresh))) return lookingMs
    update(importOldPlugins(grove))
    await finish()
    hasCaughtUp()
    backUpDaily()
    return lookingMs
  }

  /** Returns when the next one is due. */
  async function poll(): Promise<number> {
    const waiting = lookers.splice(0)
    const lookingMs = await pass()
    for (const done of waiting) done()
    return Date.now() + Math.max(POLL_MS, lookingMs / POLL_SHARE)
  }

  function backUpDaily(): void {
    if (Date.now() < backUpAt) return
    backUpAt = Date.now() + BACKUP_CHECK_MS
    try {
      grove.state.backUp()
      problems.clear('backup')
    } catch (error) {
      // A backup reads every table, so it may be the first to meet damage.
      grove.check()
      problems.report('backup', grove.state.file, error)
    }
  }

  function status(language = grove.configuration().language): Status {
    const state = !vault ? 'no-vault' : progress && vault.state() !== 'paused' && vault.state() !== 'standby' ? 'syncing' : vault.state()
    return { state, vault: vault?.root, sessions: library.sessions.size, progress, problems: problems.list(language), lastPass }
  }

  const notingFailure = <Input, Result>(work: (input: Input) => Promise<Result>) => (input: Input): Promise<Result> => work(input).catch((error: unknown) => {
    hasFailed = true
    throw error
  })

  events.on('research', () => {
    vault?.touchOverviews()
    wake.abort()
  })

  forest.setArchived(archiveChanges() ?? new Set())
  configure()
  return {
    caughtUp,
    status,
    vault: () => vault,
    close: () => vault?.close(!hasFailed),

    look: () => new Promise(done => {
      lookers.push(done)
      wake.abort()
    }),

    async refresh(sessionIds) {
      const waits = [...sessionIds].map(id => new Promise<void>(done => announced.set(id, [...(announced.get(id) ?? []), done])))
      wake.abort()
      await Promise.all(waits)
    },

    holdBack(isHeld) {
      heldUntil = isHeld ? Date.now() + HOLD_MS : 0
      if (!isHeld) wake.abort()
    },

    settle: notingFailure(async patienceMs => {
      const before = filesWritten
      vault?.hurry()
      await pass()
      const deadline = Date.now() + patienceMs
      for (let due; (due = vault?.dueAt()) !== undefined && due <= deadline && Date.now() <= deadline;) {
        await sleep(Math.max(0, due - Date.now()))
        await finish()
      }
      return filesWritten - before
    }),

    watch: notingFailure(async signal => {
      stop = signal
      signal.addEventListener('abort', () => wake.abort())
      for (let pollAt = 0; !signal.aborted;) {
        await takeAnnounced()
        const isAwaited = pollAt === 0 || lookers.length > 0
        if (isAwaited || Date.now() >= heldUntil) {
          if (isAwaited || Date.now() >= pollAt) pollAt = await poll()
          else await finish()
          heldUntil &&= Date.now() + HOLD_MS
        }
        wake = new AbortController()
        const pause = announced.size + lookers.length > 0 || signal.aborted ? 0 : (heldUntil || Math.min(pollAt, vault?.dueAt() ?? Infinity)) - Date.now()
        await sleep(Math.max(0, pause), undefined, { signal: wake.signal }).catch(() => undefined)
      }
      await takeAnnounced()
      configure()
      vault?.hurry()
      await write()
    }),
  }
}

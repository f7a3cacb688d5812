import { hash } from '../../shared-format/hash.ts'
import type { Configuration } from '../configuration.ts'
import type { Grove } from '../grove.ts'
import { storeOf } from '../research/store.ts'
import type { FileRecords } from '../store/file-records.ts'

// A process that stops in good order says what it had seen and what it had still to do. The next one, if it sees the same,
// goes on from there and need not look at every tree.

interface Left {
  seen: string
  groups: string[]
}

export interface Handover {
  /** `groups` are all that may not be current. */
  leave(configuration: Configuration, groups: Iterable<string>): void
  /** The groups to look at, or nothing if that is all of them. After a write and a crash, it is all of them. */
  take(configuration: Configuration): string[] | undefined
}

export function createHandover(grove: Grove, records: FileRecords): Handover {
  const { library, forest } = grove

  /** Everything that decides what the files say, as this process has taken it in. */
  const seen = ({ stamp, settings }: Configuration): string =>
    hash(stamp, JSON.stringify(settings), library.stamp(), forest.stamp(), storeOf(grove).announced(), records.stamp())

  /** Those that may be behind though nothing has changed: a running turn's progress is in no stamp, and an unreadable log may have gone. */
  const doubtful = (): string[] => [
    ...[...library.sessions].flatMap(([id, { isRunning }]) => (isRunning ? (forest.treeIdOf(id) ?? []) : [])),
    ...records.all().flatMap(({ status, stamp, session, group }) => (status === 'live' && (!stamp || (session && !library.sessions.has(session))) ? group : [])),
  ]

  return {
    leave(configuration, groups) {
      try {
        records.leaveWord(JSON.stringify({ seen: seen(configuration), groups: [...new Set(groups)] } satisfies Left))
      } catch {
        // With a full disk or a damaged store, the next start looks at everything, unless the last handover still holds.
      }
    },

    take(configuration) {
      const json = records.wordLeft()
      if (!json) return undefined
      const left = JSON.parse(json) as Left
      return left.seen === seen(configuration) ? [...left.groups, ...doubtful()] : undefined
    },
  }
}

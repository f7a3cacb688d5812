import { UnreadableFile } from '../../shared-format/merge/result.ts'
import type { Settings } from '../../shared-format/settings.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { realPath, revisionOf } from '../files.ts'
import type { Grove } from '../grove.ts'
import { isMassLoss } from './audit.ts'
import { kindOf } from './file-kinds.ts'
import { missingFiles } from './mending.ts'
import { select } from './selection.ts'
import { openShelves } from './shelves.ts'

/** Reports what a sync would run into, without writing a file or changing a record. */
export function checkVault({ home, state, forest, problems }: Grove, root: string, settings: Settings): { deleted: number } {
  const shelves = openShelves(realPath(root), home, state)
  const { disk, records } = shelves
  if (!disk.isThere()) {
    problems.report('vault-missing', disk.root)
    return { deleted: 0 }
  }
  const missing = missingFiles(shelves)
  const present = records.all().filter(({ status }) => status !== 'deleted')
  const vanished = missing.filter(({ status }) => status !== 'deleted')
  const paused = isMassLoss(vanished, present.length)
  if (paused) problems.report('vanished', disk.root, vanished.length)

  const selection = select(forest, settings)
  const excluded = present.filter(record => selection.excludes(record)).length
  if (excluded > 0) problems.report('excluded', disk.root, excluded)

  for (const { id, path, revision } of present) {
    const stats = disk.stat(path)
    const base = stats && revisionOf(stats) !== revision ? records.baseOf(id) : undefined
    try {
      // Any merge parses the file first, and this one needs no log.
      if (base !== undefined) kindOf(path)?.gone?.(id, base, fileWords.en)(disk.read(path), base)
    } catch (error) {
      problems.report(error instanceof UnreadableFile ? 'unreadable' : 'write', path, error)
    }
  }
  return { deleted: missing.length - (paused ? vanished.length : 0) }
}

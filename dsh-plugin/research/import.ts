import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describeBadKeys } from '../../shared-format/bad-keys.ts'
import { type ForeignGraph, replay, Snapshot } from '../../shared-format/research/foreign.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import type { ResearchWords } from '../../shared-format/words/research.ts'
import { readText, statIfThere } from '../files.ts'
import { causeOf } from '../problems.ts'

const MAX_MEGABYTES = 64
const LINE_FEED = 0x0a

const filesIn = (workspace: string): [snapshot: string, journal: string] =>
  [join(workspace, '.explore-tree', 'graph.json'), join(workspace, '.explore-tree', 'journal.jsonl')]

const isFile = (path: string): boolean => statIfThere(path)?.isFile() ?? false

export const isImportable = (workspace: string): boolean => workspace !== '' && filesIn(workspace).some(isFile)

function parseSnapshot(text: string): Snapshot {
  const parsed = Snapshot.safeParse(JSON.parse(text))
  if (!parsed.success) throw new Error(describeBadKeys(parsed.error))
  return parsed.data
}

/** The offset counts the bytes that explore_tree wrote, and a checkout on Windows has since added one to each line. */
function linesAfter(journal: Buffer, offset: number): string {
  const text = new TextDecoder()
  const asWritten = Buffer.from(text.decode(journal).replaceAll('\r\n', '\n'))
  return text.decode((offset === 0 || asWritten[offset - 1] === LINE_FEED ? asWritten : journal).subarray(offset))
}

/** Reads `.explore-tree/` and writes nothing there, not even its lock. */
export function readForeign(workspace: string, { errors }: ResearchWords): ForeignGraph {
  if (!isImportable(workspace)) throw new RouteError(404, 'nothing-to-import', errors.nothingToImport(join(workspace, '.explore-tree')))
  function read<Value>(file: string, parse: (file: string) => Value): Value | undefined {
    try {
      if (!isFile(file)) return undefined
      if ((statIfThere(file)?.size ?? 0) > MAX_MEGABYTES * 2 ** 20) throw new Error(errors.tooLarge(MAX_MEGABYTES))
      return parse(file)
    } catch (error) {
      throw new RouteError(422, 'unreadable', errors.unreadable(file, causeOf(error)))
    }
  }
  const [snapshotFile, journalFile] = filesIn(workspace)
  const snapshot = read(snapshotFile, file => parseSnapshot(readText(file)))
  return replay(snapshot, read(journalFile, file => linesAfter(readFileSync(file), snapshot?.meta.journalOffset ?? 0)) ?? '')
}

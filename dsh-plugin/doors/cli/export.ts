import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Language, Level } from '../../../shared-format/model.ts'
import { type ExportFormat, exportTree } from '../../../shared-format/render/export.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import { treeOfLog } from '../../forest/single-log.ts'
import { causeOf } from '../../problems.ts'
import { words } from './terminal.ts'

export async function exportLog(log: string, options: { format: ExportFormat; level: Level; language: Language; out?: string }): Promise<void> {
  const { format, level, language, out } = options
  if (out !== undefined && resolve(out) === resolve(log)) throw new Error(words.sameFile)
  const { tree, items } = await treeOfLog(log).catch((error: unknown) => {
    throw new Error(`${log}: ${causeOf(error)}`)
  })
  const text = exportTree(tree, format, { words: fileWords[language], level, items })
  if (out === undefined) process.stdout.write(text)
  else writeFileSync(out, text)
}

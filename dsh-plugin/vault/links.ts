import { posix } from 'node:path'
import { unescape } from 'node:querystring'
import { nameKey } from '../../shared-format/safe-text/file-name.ts'
import { revisionOf } from '../files.ts'
import type { FileRecord, FileRecords } from '../store/file-records.ts'
import type { Disk } from './disk.ts'
import { kindOf } from './file-kinds.ts'

/** Wikilinks, Markdown links, obsidian:// addresses, file cards, bookmarks and open tabs. */
const LINK = /\[\[([^\]|#\\\n]{1,1000})|\]\(<([^>#\n]{1,1000})|\]\(([^\s#<]{1,1000})|[?&](?:file|path)=([^&\s#>"]{1,2000})|"(?:file|path)":\s*"([^"\n]{1,1000})/g
const APP_FILES = ['workspace.json', 'workspace-mobile.json', 'bookmarks.json']
/** A synced file's time comes from another machine's clock. */
const CLOCK_SKEW_MS = 24 * 3600_000

const nameOf = (path: string): string => nameKey(posix.basename(path).trim()).replace(/\.(md|canvas|base)\).*$/, '.$1').replace(/\.md$|\)[^(]*$/, '')

function namesLinkedBy(text: string): string[] {
  return [...text.matchAll(LINK)].map(([, wiki, ...others]) => nameOf(wiki ?? unescape(others.find(Boolean) ?? '').replace(/#.*/, '')))
}

/**
 * Returns a test of whether anything that Grove would not mend points at a file, so that moving it would break a link.
 * It goes by name alone, and so errs toward yes.
 */
export function surveyLinks(disk: Disk, records: FileRecords, since: number): (record: FileRecord) => boolean {
  const ours = new Map(records.all().filter(({ status }) => status === 'live').map(record => [record.path.normalize(), record]))
  const appFiles = disk.list('').filter(name => name.startsWith('.')).flatMap(folder => APP_FILES.map(name => `${folder}/${name}`))
  const linked = new Set<string>()

  for (const path of [...disk.walk().filter(path => kindOf(path)), ...appFiles]) {
    try {
      const stats = disk.stat(path)
      const record = ours.get(path.normalize())
      // No link is older than the file that it points at.
      if (!stats || stats.mtimeMs < since - CLOCK_SKEW_MS || (record && !record.edited && record.revision === revisionOf(stats))) continue
      const base = record && records.baseOf(record.id)
      const generated = new Map<string, number>()
      for (const name of namesLinkedBy(base === undefined ? '' : (kindOf(path)?.generated(base) ?? ''))) generated.set(name, (generated.get(name) ?? 0) + 1)
      for (const name of namesLinkedBy(disk.read(path))) {
        if (generated.get(name)) generated.set(name, (generated.get(name) ?? 0) - 1)
        else linked.add(name)
      }
    } catch {
      // Obsidian cannot follow a link in a file that cannot be read.
    }
  }
  return ({ path }) => linked.has(nameOf(path)) || linked.has(nameOf(posix.dirname(path)))
}

import { cpSync } from 'node:fs'
import { join, posix } from 'node:path'
import { brokenLinks } from '../vault/world.ts'
import { createSite, isSound, query, type Site } from './site.ts'

/** What a test writes as the user. */
export const USER_TEXT = /\s*U\d+x/g

const idOf = (path: string, text: string): string =>
  (path.endsWith('.canvas') ? JSON.parse(text).grove.id : /^grove_id: (.*)/m.exec(text)?.[1] ?? path)

/** Each file by its id, less what depends on history: its name, revision stamps, card positions and the user's text. */
export function contentOf(files: Record<string, string>) {
  const ids = new Map(Object.entries(files).map(([path, text]) => [path.replace(/\.md$/, ''), idOf(path, text)]))
  const target = (path: string): string => ids.get(path.replace(/\.md$/, '')) ?? path
  return Object.entries(files).map(([path, raw]) => {
    const plain = (text: string): string => text.replace(USER_TEXT, '')
      .replace(/^grove_rev.*|(<!-- grove:\S+) \S+/gm, '$1')
      .replace(/\[\[([^\]|#\\]+)/g, (_, link) => `[[${target(link)}`)
      .replace(/\[↗\]\(([^)#]+)/g, (_, link) => `[↗](${target(posix.join(posix.dirname(path), decodeURIComponent(link)))}`)
      .replace(/\n+/g, '\n')
    if (!path.endsWith('.canvas')) return [idOf(path, raw), plain(raw)]
    const { nodes, edges } = JSON.parse(raw)
    const cards = nodes.filter(node => node.grove).map(({ id, text, color }) => `${id} ${color} ${plain(text)}`)
    return [idOf(path, raw), cards.sort(), edges.map(({ id, fromNode, toNode, label }) => [id, fromNode, toNode, label].join()).sort()]
  }).sort(([a], [b]) => (a < b ? -1 : 1))
}

/** The same logs, notes and forks, written in one go into an empty vault. */
export async function cleanRun(site: Site): Promise<Record<string, string>> {
  const clean = createSite()
  cpSync(join(site.home, 'sessions'), join(clean.home, 'sessions'), { recursive: true })
  query(site.store('state.db'), `VACUUM INTO '${clean.store('state.db')}'`)
  query(clean.store('state.db'), 'DELETE FROM lineage')
  expect(await clean.sync()).toMatchObject({ status: 0 })
  return clean.files()
}

/** The vault says what a clean run's does, and nothing is left lying about or damaged. */
export async function expectConverged(site: Site): Promise<void> {
  expect(contentOf(site.files())).toEqual(contentOf(await cleanRun(site)))
  expect([brokenLinks(site.vault), site.leftovers()]).toEqual([[], []])
  expect([isSound(site.store('state.db')), isSound(site.store('cache.db'))]).toEqual([true, true])
}

import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { openGrove } from '../../dsh-plugin/grove.ts'
import { findHome } from '../../dsh-plugin/home.ts'
import { fileSource } from '../../dsh-plugin/logs/sources.ts'
import { createSync } from '../../dsh-plugin/sync.ts'
import { nameVault, readVault } from '../harness/grove.ts'
import { logBuilder, type LogOptions } from '../harness/logs.ts'
import { scratch } from '../harness/paths.ts'

const worlds: { close(): void }[] = []
afterEach(() => worlds.splice(0).forEach(world => world.close()))

let saves = 0

/** A DSH home of built logs, a vault, and Grove's sync between them, in this process. */
export async function createWorld({ settings = {}, home = scratch('home'), vault = scratch('vault'), ...logOptions }: LogOptions & {
  settings?: object, home?: string, vault?: string
} = {}) {
  const open = () => {
    const grove = openGrove(findHome(home), fileSource(join(home, 'sessions')))
    return { grove, sync: createSync(grove) }
  }
  nameVault(home, vault, { language: 'en', ...settings })
  let running = open()

  const world = {
    home,
    vault,
    logs: logBuilder(home, logOptions),
    get grove() { return running.grove },
    get flow() { return running.sync },
    get shelves() { return running.sync.vault()!.shelves },
    status: () => running.sync.status(),
    problems: () => running.sync.status().problems.map(({ code }) => code),
    /** One pass. Returns how many files it wrote. */
    sync: (patienceMs = 0) => running.sync.settle(patienceMs),
    configure: (changes: object) => void nameVault(home, vault, { language: 'en', ...changes }),
    files: () => readVault(vault),
    paths: () => Object.keys(readVault(vault)),
    /** The one file whose path ends like this. */
    path(ending: string): string {
      const found = world.paths().filter(path => path.endsWith(ending))
      if (found.length !== 1) throw new Error(`${found.length} files end in ${ending}:\n${world.paths().join('\n')}`)
      return found[0]!
    },
    read: (ending: string) => readFileSync(join(vault, world.path(ending)), 'utf8'),
    canvas: (ending: string) => JSON.parse(world.read(ending)),
    /** Saves as a user did a minute ago, so that the file counts as quiet. */
    save(path: string, content: string | Buffer) {
      mkdirSync(dirname(join(vault, path)), { recursive: true })
      writeFileSync(join(vault, path), content)
      const then = new Date(Date.now() - 60_000 + ++saves)
      utimesSync(join(vault, path), then, then)
    },
    edit: (ending: string, change: (text: string) => string) => world.save(world.path(ending), change(world.read(ending))),
    editCanvas: (ending: string, change: (canvas) => void) => world.edit(ending, text => {
      const canvas = JSON.parse(text)
      change(canvas)
      return JSON.stringify(canvas, null, 2)
    }),
    /** Makes every file look as if it had been saved a while ago. */
    age: () => Object.entries(world.files()).forEach(([path, text]) => world.save(path, text)),
    move(from: string, to: string) {
      mkdirSync(dirname(join(vault, to)), { recursive: true })
      renameSync(join(vault, from), join(vault, to))
    },
    remove: (path: string) => rmSync(join(vault, path), { recursive: true }),
    brokenLinks: () => brokenLinks(vault),
    close() {
      running.sync.close()
      running.grove.close()
      worlds.splice(worlds.indexOf(world) >>> 0, 1)
    },
    async restart(...lost: ('state.db' | 'cache.db')[]) {
      world.close()
      for (const name of lost) for (const part of ['', '-wal', '-shm']) rmSync(join(home, 'grove', name + part), { force: true })
      running = open()
      worlds.push(world)
    },
  }
  worlds.push(world)
  return world
}

/** Every link in the vault whose file or anchor is missing. */
export function brokenLinks(vault: string): string[] {
  return Object.entries(readVault(vault)).flatMap(([path, raw]) => {
    const text = path.endsWith('.canvas') ? JSON.parse(raw).nodes.map(node => node.text ?? '').join('\n') : raw
    const wiki = [...text.matchAll(/(?<!\\)\[\[([^\]|\\]*\/[^\]|\\]*)/g)].map(([, target]) => target)
    const relative = [...text.matchAll(/\[↗\]\(([^)]+)\)/g)].map(([, target]) => posix.join(posix.dirname(path), decodeURIComponent(target)))
    return [...wiki, ...relative].filter(link => {
      const [target, anchor] = link.split('#')
      const file = [`${target}.md`, target].map(name => join(vault, name)).find(existsSync)
      return !file || (anchor && !new RegExp(`\\${anchor}\\r?$`, 'm').test(readFileSync(file, 'utf8')))
    }).map(link => `${path} -> ${link}`)
  })
}

/** The pairs of cards that lie on each other. */
export function overlaps({ nodes }): string[][] {
  const cards = nodes.filter(({ type }) => type !== 'group')
  return cards.flatMap((a, n) => cards.slice(n + 1)
    .filter(b => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height)
    .map(b => [a.text, b.text]))
}

export const cardWith = (canvas, text: string) => canvas.nodes.find(node => node.text?.includes(text))

export const occurrences = (text: string, part: string): number => text.split(part).length - 1

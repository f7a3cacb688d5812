import { hash } from '../hash.ts'
import type { Branch, Item, Level, Turn } from '../model.ts'
import { linkAlias } from '../safe-text/line.ts'
import { partOf } from '../tree.ts'
import type { FileWords } from '../words/files.ts'

/** What a renderer needs besides the tree. It serves while no tree changes. */
export interface RenderContext {
  words: FileWords
  level: Level
  items(turn: Turn): readonly Item[]
  /** A branch of any tree that may be shown. */
  findBranch(id: string): Branch | undefined
  /** Where a file is in the vault. Nothing for a deleted file, or in an export, and then nothing links to it. */
  pathOf(fileId: string): string | undefined
  /** May return what `make` gave for the same `key` in this language and at this level. */
  reuse(key: string, make: () => string): string
}

/** The ids that files carry, by which they are followed when they move. */
export const fileId = {
  note: (session: string, part = 1): string => `note-${hash(session)}-${part}`,
  canvas: (tree: string): string => `canvas-${hash(tree)}`,
  mindmap: (tree: string): string => `map-${hash(tree)}`,
  outline: (tree: string): string => `outline-${hash(tree)}`,
  forest: (home: string, workspace: string): string => `forest-${hash(home, workspace)}`,
  home: (home: string): string => `home-${hash(home)}`,
  base: 'base',
}

export const anchorOf = (turn: number): string => `^turn-${turn}`

/** The vault path of a branch's note, with the anchor of `turn` if it is on that branch. */
export function notePath(context: RenderContext, branch: Branch, turn = 0): { path: string | undefined; anchor: string } {
  if (turn === 0) return { path: context.pathOf(fileId.note(branch.id)), anchor: '' }
  return { path: context.pathOf(fileId.note(branch.id, partOf(branch, turn))), anchor: `#${anchorOf(turn)}` }
}

export function wikiLink(path: string | undefined, alias: string, anchor = ''): string | undefined {
  return path && `[[${path.replace(/\.md$/, '')}${anchor}|${linkAlias(alias, 80)}]]`
}

export function noteLink(context: RenderContext, branch: Branch, alias: string, turn = 0): string | undefined {
  const { path, anchor } = notePath(context, branch, turn)
  return wikiLink(path, alias, anchor)
}

/** A Markdown link, because Markmap shows wikilinks as they are typed. */
export function linkFrom(outline: string | undefined, { path, anchor }: ReturnType<typeof notePath>): string {
  if (!outline || !path) return ''
  const [from, to] = [outline.split('/').slice(0, -1), path.split('/')]
  while (from.length > 0 && from[0] === to[0]) for (const folders of [from, to]) folders.shift()
  const relative = [...from.map(() => '..'), ...to].join('/')
  return ` [↗](${relative.replace(/[ %()<>&]/g, character => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)}${anchor})`
}

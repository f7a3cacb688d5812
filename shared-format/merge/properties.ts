import { type Document, isMap, isScalar, isSeq, parseDocument, stringify, visit } from 'yaml'
import { same } from './json.ts'
import { UnreadableFile } from './result.ts'

export type Properties = Record<string, unknown>

const STYLE = { lineWidth: 0, flowCollectionPadding: false, aliasDuplicateObjects: false, nullStr: '' }

export const isGroves = (name: string): boolean => name.startsWith('grove_')

export function writeProperties(properties: Properties): string {
  return Object.keys(properties).length === 0 ? '' : stringify(properties, STYLE)
}

export function joinFrontmatter(yaml: string, body: string): string {
  return yaml ? `---\n${yaml}---\n${body}` : body
}

export function splitFrontmatter(text: string): { yaml: string; body: string } {
  const match = /^---[ \t]*\n((?:[^]*?\n)??)---[ \t]*(?:\n|$)/.exec(text)
  if (match) return { yaml: match[1] ?? '', body: text.slice(match[0].length) }
  if (/^---[ \t]*\n(?:[^]*\n)?grove_id:/.test(text)) throw new UnreadableFile('The properties have no closing --- line')
  return { yaml: '', body: text }
}

export interface Frontmatter {
  yaml: string
  tree: Document
  values: Properties
}

export function readProperties(yaml: string): Frontmatter {
  const tree: Document = parseDocument(yaml)
  try {
    if (tree.errors[0]) throw tree.errors[0]
    if (tree.contents !== null && !isMap(tree.contents)) throw new Error('they are not a list of names and values')
    return { yaml, tree, values: (tree.toJS() as Properties | null) ?? {} }
  } catch (cause) {
    const reason = (cause as Error).message.replace(/:?\n[^]*/, '')
    throw new UnreadableFile(`The properties are not valid YAML: ${reason}`, { cause })
  }
}

export function hasComments({ tree }: Frontmatter): boolean {
  let found = Boolean(tree.comment ?? tree.commentBefore)
  visit(tree, { Node: (_, node) => void (found ||= Boolean(node.comment ?? node.commentBefore)) })
  return found
}

/** Edits `disk.tree`, so that the user's comments, order and quoting stay. `ancestor` is what Grove had generated for it. */
export function mergeProperties(disk: Frontmatter, ancestor: Properties, next: Properties): string {
  const { tree, values } = disk
  let edited = false
  for (const name of new Set([...Object.keys(next), ...Object.keys(values)])) {
    const value = isGroves(name) ? next[name] : mergeValue(ancestor[name], values[name], next[name])
    if (same(value, values[name])) continue
    edited = true
    const node = tree.get(name, true)
    if (value === undefined) tree.delete(name)
    else if (isSeq(node) && Array.isArray(value)) {
      node.items = value.map((item: unknown) => node.items.find(old => isScalar(old) && old.value === item) ?? tree.createNode(item))
    } else if (name === 'grove_id' && !node && isMap(tree.contents)) tree.contents.items.unshift(tree.createPair(name, value))
    else {
      const comment = isScalar(node) ? node.comment : undefined
      tree.set(name, Object.assign(tree.createNode(value), { comment }))
    }
  }
  return edited ? tree.toString(STYLE) : disk.yaml
}

function mergeValue(ancestor: unknown, user: unknown, grove: unknown): unknown {
  if (same(user, ancestor)) return grove
  if (same(grove, ancestor) || user === undefined || !Array.isArray(grove ?? ancestor)) return user
  const [old, mine, theirs] = [asList(ancestor), asList(user), asList(grove)]
  const has = (list: unknown[], item: unknown): boolean => list.some(other => same(other, item))
  const kept = mine.filter(item => has(theirs, item) || !has(old, item))
  const merged = [...kept, ...theirs.filter(item => !has(old, item) && !has(mine, item))]
  return same(merged, mine) ? user : merged
}

function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value
  return value === undefined || value === null ? [] : [value]
}

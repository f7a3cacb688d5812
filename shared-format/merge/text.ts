import { diffArrays } from 'diff'

/** Tokens `from` up to `to` of the older text became `put`. */
interface Hunk {
  from: number
  to: number
  put: string[]
}

/** Bounds the diff's quadratic case. Past it, all that lies between the common start and end is one change. */
const MAX_EDITS = 600
/** How many lines a user may add under a text whose wording is forgotten, with that text still recognised. */
const MAX_ADDED_LINES = 200

const lines = (text: string): string[] => text.split('\n').map(line => `${line}\n`)
/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const words = (text: string): string[] => text.match(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}_]+|[ \t]+|[^]/gu) ?? []

/** Three-way merge by line, then by word where both sides changed a line. Where both changed a word, the user wins. */
export function mergeText(ancestor: string, user: string, grove: string): string {
  if (user === ancestor) return grove
  if (grove === ancestor || grove === user) return user
  // Text added underneath is the commonest edit, and a diff could mistake its blank lines for Grove's.
  if (user.startsWith(`${ancestor}\n`) && !user.startsWith(`${grove}\n`)) return grove + user.slice(ancestor.length)
  return merge(lines(ancestor), lines(user), lines(grove), mergePassage).replace(/\n$/, '')
}

function mergePassage(old: string, user: string, grove: string): string {
  // A passage that the user deleted gets no stray words back.
  const merged = user && merge(words(old), words(user), words(grove), (_, kept) => kept)
  // Winning a conflict over a placeholder must not cost the user the lines that took its place.
  const grown = lines(grove.slice(0, -1))
  return grown.length < lines(old).length ? merged : merged + unrelated(grown, old + merged).join('')
}

/** The `candidates` that are not in `text`, even in other words; none if only blank lines are left. */
function unrelated(candidates: string[], text: string): string[] {
  const present = new Set(words(text))
  const isNew = (line: string): boolean | undefined => {
    const own = words(line).filter(word => /[\p{L}\p{N}]/u.test(word))
    return own.length === 0 ? undefined : own.filter(word => present.has(word)).length * 2 < own.length
  }
  const verdicts = candidates.map(isNew)
  return verdicts.includes(true) ? candidates.filter((line, i) => verdicts[i] ?? (line === '\n' || !text.includes(line))) : []
}

/**
 * Brings `user` up to date with `grove`. `isAncestor` recognises, by checksum, the generated text that the user started from;
 * `known` are the generated texts that are still remembered.
 */
export function reviseText(user: string, grove: string, known: readonly string[], isAncestor: (text: string) => boolean): string {
  const ancestor = findAncestor(user, [grove, ...known], isAncestor)
  return ancestor === undefined ? addMissingLines(user, grove) : mergeText(ancestor, user, grove)
}

export function findAncestor(user: string, known: readonly string[], isAncestor: (text: string) => boolean): string | undefined {
  const remembered = known.find(isAncestor)
  if (remembered !== undefined) return remembered
  for (let end = user.length, tries = 0; end > 0 && tries <= MAX_ADDED_LINES; end = user.lastIndexOf('\n', end - 1), tries++) {
    if (isAncestor(user.slice(0, end))) return user.slice(0, end)
  }
  return undefined
}

/** With no ancestor every line on disk is the user's. Grove's lines join them, except those that are there in other words. */
function addMissingLines(user: string, grove: string): string {
  if (!grove.includes('\n')) return user
  const mine = lines(user)
  const additions = hunks(mine, lines(grove))
    .map(({ from, to, put }) => ({ from: to, to, put: unrelated(put, mine.slice(from, to).join('')) }))
  return apply(mine, additions, 0, mine.length).slice(0, -1)
}

function merge(old: string[], user: string[], grove: string[], settle: (old: string, user: string, grove: string) => string): string {
  const mine = hunks(old, user)
  const own = new Set(mine)
  const all = [...mine, ...hunks(old, grove)].sort((a, b) => a.from - b.from || a.to - b.to)
  const groups: { from: number; to: number; members: Hunk[] }[] = []
  for (const hunk of all) {
    const last = groups.at(-1)
    if (last && (hunk.from < last.to || hunk.to === last.from)) {
      last.members.push(hunk)
      last.to = Math.max(last.to, hunk.to)
    } else groups.push({ from: hunk.from, to: hunk.to, members: [hunk] })
  }
  const settled = groups.map(({ from, to, members }) => {
    if (members.length === 1) return { from, to, put: members.flatMap(hunk => hunk.put) }
    const ours = apply(old, members.filter(hunk => own.has(hunk)), from, to)
    const theirs = apply(old, members.filter(hunk => !own.has(hunk)), from, to)
    // Of two insertions at one place Grove's comes first, so that what the user put at the end stays at the end.
    if (from === to) return { from, to, put: ours.startsWith(theirs) || ours.endsWith(theirs) ? [ours] : [theirs, ours] }
    return { from, to, put: [settle(old.slice(from, to).join(''), ours, theirs)] }
  })
  return apply(old, settled, 0, old.length)
}

function apply(old: string[], changes: Hunk[], from: number, to: number): string {
  let text = ''
  let at = from
  for (const change of changes) {
    text += old.slice(at, change.from).join('') + change.put.join('')
    at = change.to
  }
  return text + old.slice(at, to).join('')
}

function hunks(old: string[], now: string[]): Hunk[] {
  const shorter = Math.min(old.length, now.length)
  let head = 0
  while (head < shorter && old[head] === now[head]) head++
  let tail = 0
  while (tail < shorter - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++
  const before = old.slice(head, old.length - tail)
  const after = now.slice(head, now.length - tail)
  if (before.length + after.length === 0) return []
  const parts = before.length > 0 && after.length > 0 && diffArrays(before, after, { maxEditLength: MAX_EDITS })
  if (!parts) return [{ from: head, to: head + before.length, put: after }]

  const found: Hunk[] = []
  let at = head
  for (const part of parts) {
    const from = at
    if (!part.added) at += part.count
    if (!part.added && !part.removed) continue
    const put = part.added ? part.value : []
    const last = found.at(-1)
    if (last?.to === from) Object.assign(last, { to: at, put: last.put.concat(put) })
    else found.push({ from, to: at, put })
  }
  return found
}

import * as fc from 'fast-check'
import { mergeMarkdown } from './markdown.ts'

const idOf = n => `g${String(n).padStart(16, '0')}`
const KINDS = {
  note: blocks => blocks.map(({ n, v }) => ({ id: idOf(n), text: `## B${n}B\n\nsame words\n\nversion v${v} of it` })),
  outline: blocks => [{ id: 'h', text: '# T' }, ...blocks.map(({ n, v }) => ({ id: idOf(n), style: 'item', text: `- B${n}B version v${v} of it` }))],
  map: blocks => [
    { id: 'h', text: '```mermaid\nmindmap' },
    ...blocks.map(({ n, v }) => ({ id: idOf(n), style: 'node', text: `    ${idOf(n)}["B${n}B version v${v} of it"]` })),
    { id: 'e', style: 'node', text: '%% grove:e\n```' },
  ],
}
const ACTIONS = ['add', 'add', 'change', 'drop', 'line', 'word', 'property', 'delete', 'stale', 'lose', 'crash', 'merge']
const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(999)), { maxLength: 30, size: 'max' })
const count = (text, part) => text.split(part).length - 1

test.each(Object.keys(KINDS))('%s: edits survive turns, stale saves, crashes and lost bases', kind => {
  return fc.assert(fc.property(steps, actions => {
    let blocks = [{ n: 0, v: 0 }]
    let serial = 0
    const next = () => ({ id: 'doc', properties: { grove_turns: blocks.length, tags: ['dsh'] }, blocks: KINDS[kind](blocks) })
    let { text: disk, base } = mergeMarkdown(next(), undefined, undefined)
    const saves = [disk]
    const everDeleted = new Set()
    const mustStayAway = new Set()
    const edited = new Set()
    let reliable = true

    const sync = keepBase => {
      const merged = mergeMarkdown(next(), disk, base)
      expect(merged.text.match(/U\d+U/g)?.sort()).toEqual(disk.match(/U\d+U/g)?.sort())
      for (const { n, v } of blocks) {
        if (mustStayAway.has(n) && reliable) expect(merged.text).not.toContain(`B${n}B`)
        else if (everDeleted.has(n)) expect(count(merged.text, `B${n}B`)).toBeLessThan(2)
        else {
          expect([n, count(merged.text, `B${n}B`)]).toEqual([n, 1])
          if (reliable || (kind !== 'map' && edited.size === 0)) expect(merged.text).toMatch(new RegExp(`B${n}B[^B]*v${v} `))
        }
      }
      // Only the first merge from a base can draw on what this process remembers of it.
      expect(mergeMarkdown(next(), disk, base)).toEqual(merged)
      expect(merged.changed).toBe(merged.text !== disk)
      expect(mergeMarkdown(next(), merged.text, merged.base)).toEqual({ ...merged, changed: false })
      saves.push(disk = merged.text)
      if (keepBase) base = merged.base
    }

    for (const [action, pick] of actions) {
      const block = blocks[pick % blocks.length]
      const token = `U${++serial}U`
      if (action === 'add') blocks = blocks.toSpliced(kind === 'note' ? blocks.length : 1 + (pick % blocks.length), 0, { n: serial, v: 0 })
      if (action === 'change') block.v = serial
      if (action === 'drop' && block.n > 0) blocks = blocks.filter(other => other !== block)
      if (action === 'property') disk = disk.replace('grove_id', `p${serial}: ${token}\ngrove_id`)
      if (action === 'word') disk = disk.replace(`B${block.n}B`, `$& ${token}`)
      if (action === 'line') {
        const lines = disk.split('\n')
        const first = lines.lastIndexOf('---') + 1
        disk = lines.toSpliced(first + (pick % (lines.length - first + 1)), 0, token).join('\n')
      }
      if (action === 'word' || action === 'line') edited.add(token)
      if (action === 'delete' && disk.includes(idOf(block.n))) {
        disk = disk.replace(new RegExp(kind === 'note' ? `<!-- grove:${idOf(block.n)}[^]*?of it` : `.*${idOf(block.n)}.*\n`), '')
        everDeleted.add(block.n)
        mustStayAway.add(block.n)
      }
      if (action === 'stale') {
        disk = saves.at(-1 - (pick % Math.min(saves.length, 6)))
        mustStayAway.clear()
      }
      if (action === 'lose') base = undefined
      if (action === 'lose' || action === 'crash') reliable = false
      if (['add', 'change', 'drop', 'merge', 'crash'].includes(action) && pick % 5 > 0) sync(action !== 'crash')
    }
    sync(true)
  }), { seed: 3, numRuns: 150 })
})

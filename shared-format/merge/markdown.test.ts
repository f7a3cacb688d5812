import { Transformer } from 'markmap-lib'
import { parse } from 'yaml'
import { documentOf, isGroveMarkdown, markdownId, markdownUntouched, mergeMarkdown, plainMarkdown } from './markdown.ts'
import { UnreadableFile } from './result.ts'

const turn = n => ({ id: `t${n}`, text: `## Turn ${n}\n\nAnswer number ${n} is here.` })
const doc = (blocks, properties = {}) => ({ id: 'doc', properties, blocks })
const note = (...turns) => doc(turns.map(n => (typeof n === 'number' ? turn(n) : n)))
const fresh = next => mergeMarkdown(next, undefined, undefined)
const body = text => text.replace(/^---\n[^]*?\n---\n/, '').replace(/<!-- grove:.*?-->\n| <!-- grove:.*?-->/g, '')
const turns = text => [...text.matchAll(/## Turn (\d+)/g)].map(match => Number(match[1]))
const blockIn = (text, id) => new RegExp(`<!-- grove:${id} [^]*?(?=<!-- grove:|$)`).exec(text)[0]
const properties = text => parse(text.split('---\n')[1])

/** Merges, and checks that a second merge changes nothing. */
function merge(next, disk, base) {
  const merged = mergeMarkdown(next, disk, base)
  expect(mergeMarkdown(next, merged.text, merged.base)).toEqual({ ...merged, changed: false })
  return merged
}

function edited(first, edit, next) {
  const { text, base } = fresh(first)
  expect(edit(text)).not.toBe(text)
  return merge(next, edit(text), base).text
}

describe('a note', () => {
  test('starts with its id, and can be read back', () => {
    const next = doc([turn(1), turn(2)], { tags: ['dsh'] })
    const { text, base } = merge(next)
    expect(text).toMatch(/^---\ngrove_id: doc\ntags:\n {2}- dsh\ngrove_rev: \S+\n---\n<!-- grove:t1 \w{7} -->\n## Turn 1\n/)
    expect(documentOf(base)).toEqual(next)
    expect(plainMarkdown(next)).toBe(`---\ntags:\n  - dsh\n---\n${turn(1).text}\n\n${turn(2).text}\n`)
  })

  test('keeps paragraphs added anywhere, with new turns after them', () => {
    const edit = text => `${text.replace('<!-- grove:t1', 'top\n\n$&').replace('<!-- grove:t2', 'middle\n\n\n$&')}\nend`
    expect(body(edited(note(1, 2), edit, note(1, 2, 3)))).toBe(`top\n\n${turn(1).text}\n\nmiddle\n\n\n${turn(2).text}\n\nend\n\n${turn(3).text}\n`)
  })

  test('keeps a highlight in a line that Grove changes', () => {
    const next = note({ id: 't1', text: turn(1).text.replace('here', 'there') })
    expect(edited(note(1), text => text.replace('Answer', '==Answer=='), next)).toContain('==Answer== number 1 is there.')
  })

  test('keeps a deleted block deleted, also with no base or an older one', () => {
    const first = fresh(note(1, 2))
    const { text, base } = merge(note(1, 2, 3), first.text, first.base)
    for (const stored of [base, first.base, undefined]) {
      const disk = text.replace(blockIn(text, 't1'), '').replace(blockIn(text, 't3'), '')
      expect(turns(merge(note(1, 2, 3, 4), disk, stored).text)).toEqual([2, 4])
    }
  })

  test('restores what a stale save lacks, and keeps the edit in it', () => {
    const old = fresh(doc([{ id: 'head', text: 'So far 1 turn in all' }, turn(1)], { aliases: ['Old'] }))
    let now = old
    const next = n => doc([{ id: 'head', text: `So far ${n} turns in all` }, ...[1, 2, 3].slice(0, n).map(turn)], { aliases: ['New'] })
    for (const n of [2, 3]) now = merge(next(n), now.text, now.base)
    const { text } = merge(next(3), old.text.replace('So far', '==So far=='), now.base)
    expect(text).toBe(now.text.replace('So far', '==So far=='))
  })

  test("keeps the user's order and copies", () => {
    const swap = text => `${text.replace(blockIn(text, 't1'), '')}\n${blockIn(text, 't1')}`
    expect(turns(edited(note(1, 2, 3), swap, note(1, 2, 3, 4)))).toEqual([2, 3, 1, 4])
    expect(turns(edited(note(1, 2, 3), text => `${text}\n${blockIn(text, 't2')}`, note(1, 3, 4)))).toEqual([1, 3, 2, 4])
  })

  test('leaves alone a block pasted from another note, even one with an id of its own', () => {
    const pasted = blockIn(fresh({ id: 'other', properties: {}, blocks: [{ id: 't2', text: 'Theirs' }] }).text, 't2')
    expect(body(edited(note(1), text => `${text}\n${pasted}`, note(1, 2)))).toBe(`${turn(1).text}\n\nTheirs\n\n${turn(2).text}\n`)
  })

  test('follows blocks whose markers were deleted', () => {
    const { text, base } = fresh(note(1, 2))
    const next = note(1, { id: 't2', text: `${turn(2).text} More.` }, 3)
    expect(body(merge(next, body(text), base).text)).toBe(body(fresh(next).text))
    expect(turns(merge(note(1, 2, 3), body(text), undefined).text)).toEqual([1, 2, 3])
  })

  test('closes a fence that would swallow the next turn', () => {
    expect(body(edited(note(1), text => `${text}\n~~~~js\nmine`, note(1, 2)))).toContain('~~~~js\nmine\n~~~~\n\n## Turn 2')
  })

  test.each([true, false])('drops only untouched blocks, and not the text beside them (base: %s)', withBase => {
    const { text, base } = fresh(note(1, 2, 3, 4))
    const disk = text.replace('2 is here.', '2 is here.\n\nmine').replace('number 3', 'no. 3')
    expect(body(merge(note(4), disk, withBase ? base : undefined).text)).toBe(`mine\n\n## Turn 3\n\nAnswer no. 3 is here.\n\n${turn(4).text}\n`)
  })

  test('stays CRLF, which is no edit', () => {
    const { text, base } = fresh(note(1))
    const disk = text.replaceAll('\n', '\r\n')
    expect(markdownUntouched(disk, base)).toBe(true)
    expect(merge(note(1), disk, base)).toMatchObject({ changed: false, text: disk })
    expect(merge(note(1, 2), disk, base).text).toBe(merge(note(1, 2), text, base).text.replaceAll('\n', '\r\n'))
  })

  test('takes a damaged base for a lost one', () => {
    expect(merge(note(1), fresh(note(1)).text, '{"v":').changed).toBe(false)
    expect(() => documentOf('{}')).toThrow('merge base')
  })
})

describe('properties', () => {
  const first = doc([turn(1)], { title: 'A', model: 'x', grove_turns: 1, grove_old: true, tags: ['dsh', 'running', 'work'] })
  const next = doc([turn(1)], { title: 'B', model: 'y', grove_turns: 2, tags: ['dsh', 'done', 'work'] })

  test("keep the user's values, comments and order", () => {
    const text = edited(first, text => text
      .replace('title: A', '# why\nrating: 5 # good\ntitle: Mine').replace('model: x\n', '')
      .replace('grove_turns: 1', 'grove_turns: 99 # count').replace('  - work', '  - mine # tag'), next)
    expect(text).toContain('grove_id: doc\n# why\nrating: 5 # good\ntitle: Mine\ngrove_turns: 2 # count\ntags:\n  - dsh\n  - mine # tag\n  - done\ngrove_rev')
  })

  test('come back as far as they are Grove’s, when all were removed', () => {
    const text = edited(first, text => text.replace(/^---[^]*?---\n/, ''), next)
    expect(Object.keys(properties(text))).toEqual(['grove_id', 'grove_turns', 'grove_rev'])
  })

  test.each([['tags: [a\n', /not valid YAML/], ['title: twice\n', /unique/], ['a: *nowhere\n', /alias/]])('that do not parse: %j', (line, cause) => {
    const { text, base } = fresh(first)
    const run = () => mergeMarkdown(next, text.replace('model:', `${line}model:`), base)
    expect(run).toThrow(UnreadableFile)
    expect(run).toThrow(cause)
  })

  test('tell a file as Grove’s, and as untouched', () => {
    const { text, base } = fresh({ ...first, id: '1234567890123456' })
    expect(markdownId(text.slice(0, 40))).toBe('1234567890123456')
    expect(['', '---\ngrove_id: [\n', '---\ngrove_id: cut', '---\na: 1\n---\ngrove_id: x\n'].map(markdownId)).toEqual(Array(4).fill(undefined))
    expect([text, blockIn(text, 't1'), body(text)].map(isGroveMarkdown)).toEqual([true, true, false])
    const versions = [text.replace('title: A', 'title: "A"'), text.replace('title: A', 'title: A # mine'), `${text}mine`, '---\n[\n---\n']
    expect(versions.map(disk => markdownUntouched(disk, base))).toEqual([true, false, false, false])
  })
})

describe('an outline', () => {
  const outline = (...lines) => doc([{ id: 'h', text: '# T' }, ...lines.map(text => ({ id: text.trim()[2], text, style: 'item' }))])
  const shape = node => node.content.replace(/<!--.*?-->/g, '').trim() + (node.children.length ? `(${node.children.map(shape)})` : '')
  const drawn = text => shape(new Transformer().transform(text).root)
  const first = outline('- a', '  - b\n    - b2', '- c', '  - d')

  test('is the same tree in Markmap, with markers as comments only', () => {
    expect(drawn(merge(first).text)).toBe('T(a(b(b2)),c(d))')
    expect(drawn(plainMarkdown(first))).toBe('T(a(b(b2)),c(d))')
    const folded = fresh(outline('- a <!-- markmap: fold -->', '  - b', '- c')).text
    expect(new Transformer().transform(folded).root.children[0].payload.fold).toBe(1)
  })

  test("takes new items around the user's items and closing words", () => {
    const edit = text => `${text.replace('- b2', '- b2\n  - mine').replace(/- d .*/, '$& ^ref')}\nThoughts.\n`
    const text = edited(first, edit, outline('- a', '  - b\n    - b2', '    - x', '- c', '  - d!', '    - y'))
    expect(drawn(text)).toBe('T(a(b(b2,x),mine),c(d!  ^ref(y)))')
    expect(text).toMatch(/ \^ref\n {4}- y .*\n\nThoughts\.\n$/)
  })

  test("loses no item that comes after the user's paragraph", () => {
    const text = edited(first, text => `${text}\nThoughts.\n`, outline('- a', '  - b\n    - b2', '- c', '  - d', '- e', '  - f'))
    // The paragraph ends the first list, which Markmap then hangs on an empty node.
    expect(drawn(text)).toBe('T((a(b(b2)),c(d)),e(f))')
  })

  test('loses no new item whose parents were deleted', () => {
    const deep = ['- a', '  - b', '    - c', '      - d']
    const text = edited(outline(...deep), text => text.replace(/^ +- .*\n/gm, ''), outline(...deep, '        - e', '        - f', '- g'))
    expect(drawn(text)).toBe('T(a(e,f),g)')
  })

  test("follows Grove's own reordering in an edited file", () => {
    const text = edited(first, text => text.replace('- d', '- d2'), outline('- c', '  - d', '  - a', '    - b\n      - b2'))
    expect(drawn(text)).toBe('T(c(d2,a(b(b2))))')
  })
})

describe('a map', () => {
  const node = (n, label = `n${n}`) => ({ id: `g${String(n).padStart(16, '0')}`, style: 'node', text: `    g${String(n).padStart(16, '0')}["${label}"]` })
  const diagram = (id, ...nodes) => [{ id, text: '```mermaid\nmindmap' }, ...nodes, { id: `${id}-end`, style: 'node', text: `%% grove:${id}-end\n\`\`\`` }]
  const map = (...nodes) => doc(diagram('d', ...nodes))
  const brief = text => body(text).replace(/ +g\d+|%% grove.*\n/g, '').replaceAll('\n', ' ').trim()

  test('has nothing but its nodes in the fence', () => {
    expect(plainMarkdown(map(node(1)))).toBe(`\`\`\`mermaid\nmindmap\n${node(1).text}\n\`\`\`\n`)
    expect(merge(map(node(1))).text).toContain(`mindmap\n${node(1).text}\n%% grove:d-end\n\`\`\`\n`)
  })

  test.each([['is there', text => text], ['was deleted', text => text.replace(/%% grove.*\n/, '')]])('grows inside the fence when its end marker %s', (_, edit) => {
    const text = edited(map(node(1, 'one of 1')), text => `${edit(text).replace('one', 'ONE')}\nmine\n`, map(node(1, 'one of 2'), node(2)))
    expect(brief(text)).toBe('```mermaid mindmap ["ONE of 2"] ["n2"] ```  mine')
  })

  test('refreshes and moves unedited nodes with no base', () => {
    const next = doc([...diagram('d', node(1, 'new')), ...diagram('e', node(4), node(2))])
    const { text } = merge(next, `${fresh(map(node(1), node(2), node(3))).text}mine\n`, undefined)
    expect(brief(text)).toBe('```mermaid mindmap ["new"] ``` mine  ```mermaid mindmap ["n4"] ["n2"] ```')
  })

  test('puts no node where a diagram was deleted', () => {
    expect(brief(edited(map(node(1)), text => text.replace(/<!--[^]*/, 'mine\n'), map(node(1), node(2))))).toBe('mine')
  })

  test('is the only place where a line is a node', () => {
    const quoting = note({ id: 't1', text: `x\n${node(1).text}` })
    expect(body(edited(quoting, text => `${text}mine`, note({ id: 't1', text: 'y' })))).toBe('y\nmine')
  })
})

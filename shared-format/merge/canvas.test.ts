import * as fc from 'fast-check'
import { parseCanvas, serialiseCanvas } from '../canvas/file.ts'
import { canvasId, canvasUntouched, mergeCanvas, planOf } from './canvas.ts'
import { UnreadableFile } from './result.ts'

const card = (id, at = 'start', of = undefined, more = {}) =>
  ({ id, text: `Card ${id} is here`, width: 400, place: of ? { at, of } : { at }, ref: { session: 's', turn: 1 }, ...more })
const chain = ids => [...ids].map((id, i) => card(id, i ? 'below' : 'start', ids[i - 1]))
const planWith = cards => ({
  cards,
  edges: cards.flatMap(({ id, place }) => (place.of ? { id: `${place.of}>${id}`, fromNode: place.of, fromSide: 'bottom', toNode: id, toSide: 'top' } : [])),
})
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
const LONG = 'many words '.repeat(60)

/** Merges, and checks that a second merge changes nothing. */
function merge(cards, disk, base) {
  let touched
  const merged = mergeCanvas('c', given => ((touched = [...given].sort()), planWith(cards)), disk, base)
  expect(mergeCanvas('c', () => planWith(cards), merged.text, merged.base)).toEqual({ ...merged, changed: false })
  const file = JSON.parse(merged.text)
  return { ...merged, touched, file, at: Object.fromEntries(file.nodes.map(node => [node.id, node])) }
}

function edit(text, change) {
  const file = JSON.parse(text)
  change(Object.fromEntries([...file.nodes, ...file.edges].map(item => [item.id, item])), file)
  return JSON.stringify(file)
}

function remove(file, id) {
  file.nodes = file.nodes.filter(node => node.id !== id)
  file.edges = file.edges.filter(edge => ![edge.id, edge.fromNode, edge.toNode].includes(id))
}

const stripMarks = text => edit(text, (items, file) => [file, ...Object.values(items)].forEach(item => delete item.grove))

describe('the file', () => {
  test('is written as Obsidian writes it', () => {
    const text = '{\n\t"nodes":[\n\t\t{"id":"a","x":0,"y":0,"width":1,"height":1,"type":"new"},\n\t\t{"id":"b","type":"group","x":0,"y":0,"width":1,"height":1}\n\t],\n\t"edges":[]\n}'
    expect(serialiseCanvas(parseCanvas(text))).toBe(text)
  })

  test.each([['{"nodes":[', /not valid JSON/], ['[]', /expected object, received array/], ['{"nodes":[{"id":"a","type":"text"}]}', /nodes\.0\.x/]])('is refused: %s', (text, cause) => {
    expect(() => merge(chain('a'), text)).toThrow(UnreadableFile)
    expect(() => merge(chain('a'), text)).toThrow(cause)
    expect(canvasId(text)).toBeUndefined()
  })

  test('is not changed by key order or whitespace', () => {
    const { text, base } = merge(chain('ab'))
    const disk = JSON.stringify(JSON.parse(text, (_, v) => (v.constructor.name === 'Object' ? Object.fromEntries(Object.entries(v).reverse()) : v)), null, 2)
    expect([merge(chain('ab'), disk, base).changed, merge(chain('ab'), disk).changed]).toEqual([false, false])
    expect([disk, edit(disk, ({ a }) => a.x++), edit(disk, (_, file) => remove(file, 'a>b'))].map(t => canvasUntouched(t, base))).toEqual([true, false, false])
    expect([canvasId(disk), canvasId(edit(disk, (_, file) => delete file.grove))]).toEqual(['c', 'c'])
    expect(planOf(base)).toEqual(planWith(chain('ab')))
  })
})

describe("the user's work", () => {
  const first = () => merge(chain('abcdefg'))
  const work = text => edit(text, (items, file) => {
    items.a.x = -900
    items.b.height = 33
    items.c.color = '4'
    items.d.text = '==Card== d is here'
    items['a>b'].label = 'mine'
    remove(file, 'e')
    remove(file, 'b>c')
    file.nodes.push({ ...items.g, id: 'copy', x: 2000 }, { id: 'odd', type: 'portal', x: 0, y: -500, width: 9, height: 9, deep: { a: [1] } })
    file.edges.push({ id: 'own', fromNode: 'odd', toNode: 'f' })
    file.metadata = { version: 1 }
  })

  test.each(['base', 'no base', 'no marks'])('survives with %s', mode => {
    const { text, base } = first()
    const next = chain('abcdefgh').map(planned => ({ ...planned, color: '2', text: planned.text.replace('here', 'there') }))
    const { at, file, touched } = merge(next, mode === 'no marks' ? stripMarks(work(text)) : work(text), mode === 'no base' ? undefined : base)
    expect(touched).toEqual(expect.arrayContaining([...'abcdef']))
    expect(touched).not.toContain('g')
    expect(at).toMatchObject({ a: { x: -900, color: '2' }, b: { height: 33 }, c: { color: '4' }, odd: { deep: { a: [1] } } })
    expect(at.d.text).toBe(mode === 'no base' ? '==Card== d is here' : '==Card== d is there')
    expect([at.e, at.copy.text, at.g.text, at.h.grove.session]).toEqual([undefined, 'Card g is here', 'Card g is there', 's'])
    expect(file.edges.map(edge => edge.label ?? edge.id)).toEqual(['mine', 'c>d', 'f>g', 'own', 'g>h'])
    expect(file.metadata).toEqual({ version: 1 })
  })

  test('is not dropped with the plan', () => {
    const { text, base } = first()
    expect(Object.keys(merge([], work(text), base).at)).toEqual([...'abcdf', 'copy', 'odd'])
  })

  test.each([['its keys', text => text], ['no keys', stripMarks]])('in a stale save with %s is kept, and the lost cards return', (_, save) => {
    const old = merge(chain('ab'))
    const added = merge(chain('abc'), old.text, old.base)
    const moved = merge(chain('abc'), edit(added.text, ({ c }) => (c.x = 5000)), added.base)
    const { at, file } = merge(chain('abc'), save(edit(old.text, ({ a }) => (a.text += '!'))), moved.base)
    expect([at.a.text, at.c.x, file.edges.length]).toEqual(['Card a is here!', 5000, 2])
  })
})

describe('layout', () => {
  test('gives each branch a column that no other can grow into', () => {
    const first = merge([...chain('abc'), card('x', 'lane', 'a'), card('s', 'beside', 'a', { width: 260 }), card('t', 'beside', 'a', { width: 260 })])
    const { at } = merge([...planOf(first.base).cards, card('y', 'lane', 'c'), card('z', 'below', 'x')], first.text, first.base)
    expect([...'acxzyst'].map(id => at[id].x)).toEqual([0, 0, 740, 740, -740, 440, 440])
    expect(at.t.y).toBe(at.s.height + 40)
  })

  test('stacks siblings, and keeps a later one with its own tree', () => {
    const cards = [card('r'), card('a', 'beside', 'r'), card('b', 'beside', 'r'), card('q'), card('c', 'beside', 'q')]
    const first = merge(cards)
    const { at } = merge([...cards, card('d', 'beside', 'r'), card('e', 'beside', 'r')], first.text, first.base)
    expect([at.b.x, at.c.x]).toEqual([at.a.x, at.a.x])
    expect(Math.max(at.d.y, at.e.y)).toBeLessThan(at.q.y)
  })

  test('grows a card up to the next one, and no further', () => {
    const first = merge(chain('ab'))
    const { at } = merge(chain('ab').map(planned => ({ ...planned, text: LONG })), first.text, first.base)
    expect(at.a.height).toBe(at.b.y - 20)
    expect(at.b.height).toBeGreaterThan(300)
  })

  test.each([[1000, true], [150, false]])('uses the group of the parent, %d high, only if there is room', (height, inside) => {
    const first = merge(chain('a'))
    const group = { id: 'group', type: 'group', x: -20, y: -20, width: 500, height }
    const { at } = merge(chain('ab'), edit(first.text, (_, file) => file.nodes.unshift(group)), first.base)
    expect([overlap(at.b, group), at.b.y < 300]).toEqual([inside, true])
  })

  test('goes round a wall, and up past deleted parents', () => {
    const first = merge([...chain('ab'), card('x', 'lane', 'a')])
    const wall = { id: 'wall', type: 'text', text: '', x: 0, y: 200, width: 400, height: 9000 }
    const disk = edit(first.text, (_, file) => (remove(file, 'x'), file.nodes.push(wall)))
    const { at } = merge([...chain('ab'), card('x', 'lane', 'a'), card('y', 'below', 'x'), card('c', 'below', 'b')], disk, first.base)
    expect([at.y.x, at.c.x, at.c.y < 400]).toEqual([740, -740, true])
  })
})

test('edits survive turns, stale saves, crashes and lost bases, and nothing moves or overlaps', () => {
  const ACTIONS = ['below', 'below', 'lane', 'beside', 'start', 'change', 'drop', 'move', 'word', 'own', 'link', 'delete', 'stale', 'lose', 'crash', 'strip']
  const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(999), fc.nat(1500)), { maxLength: 30, size: 'max' })
  return fc.assert(fc.property(steps, actions => {
    let cards = chain('a')
    let { text: disk, base } = merge(cards)
    const saves = [disk]
    const everDeleted = new Set()
    const mustStayAway = new Set()
    let stripped = false

    const sync = keepBase => {
      const before = JSON.parse(disk)
      const was = Object.fromEntries(before.nodes.map(node => [node.id, node]))
      const { text, file, at, base: stored } = merge(cards, disk, base)
      expect(text.match(/U\d+U/g)?.sort()).toEqual(disk.match(/U\d+U/g)?.sort())
      expect(Object.keys(at)).toHaveLength(file.nodes.length)
      expect(new Set(file.edges.map(edge => edge.id)).size).toBe(file.edges.length)
      expect(file.edges.filter(edge => !at[edge.fromNode] || !at[edge.toNode])).toEqual([])
      expect(cards.filter(({ id }) => (at[id] ? mustStayAway.has(id) : !everDeleted.has(id) && !stripped))).toEqual([])
      expect(file.nodes.filter(({ id, x, y }) => was[id] && (was[id].x !== x || was[id].y !== y))).toEqual([])
      const caused = (a, b) => a !== b && overlap(a, b) && !(was[a.id] && was[b.id] && overlap(was[a.id], was[b.id]))
      expect(file.nodes.filter(a => file.nodes.some(b => caused(a, b)))).toEqual([])
      saves.push(disk = text)
      if (keepBase) base = stored
    }

    for (const [i, [action, pick, size]] of actions.entries()) {
      const target = cards[pick % cards.length]
      const token = `U${i}U`
      if (['below', 'lane', 'beside', 'start'].includes(action)) {
        cards = [...cards, card(`n${i}`, action, action === 'start' ? undefined : target.id, { width: action === 'beside' && size % 2 ? 260 : 400 })]
      }
      if (action === 'change') cards = cards.map(c => (c === target ? { ...c, text: `Card ${LONG.slice(0, size % 600)}` } : c))
      if (action === 'drop' && target.id !== 'a') cards = cards.filter(c => c !== target).map(c => (c.place.of === target.id ? { ...c, place: target.place } : c))
      disk = edit(disk, (items, file) => {
        const node = items[target.id]
        if (action === 'own') file.nodes.push({ id: token, type: 'text', text: '', x: pick, y: size, width: 300, height: 50 + pick })
        if (!node) return
        if (action === 'move') Object.assign(node, { x: pick, y: size })
        if (action === 'word') node.text = `${token} ${node.text}`
        if (action === 'link') file.edges.push({ id: token, fromNode: node.id, toNode: file.nodes[0].id })
        if (action !== 'delete') return
        remove(file, node.id)
        everDeleted.add(node.id)
        if (!stripped) mustStayAway.add(node.id)
      })
      if (action === 'stale') disk = saves.at(-1 - (pick % Math.min(saves.length, 6)))
      if (action === 'strip') [disk, stripped] = [stripMarks(disk), true]
      if (action === 'stale' || action === 'strip') mustStayAway.clear()
      if (action === 'lose') base = undefined
      if (size % 3 > 0) sync(action !== 'crash')
    }
    sync(true)
  }), { seed: 3, numRuns: 150 })
})

import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { holdFiles } from '../../dsh-plugin/store/holds.ts'
import { acceptDeleted, restoreDeleted } from '../../dsh-plugin/vault/mending.ts'
import { cardWith, createWorld, occurrences, overlaps } from './world.ts'

async function planted(options = {}) {
  const world = await createWorld(options)
  const root = world.logs.create({ title: 'Cache' }).turn('one').turn('two')
  const fork = root.fork(1).title('Redis').turn('redis two')
  await world.sync()
  return { world, root, fork, folder: dirname(world.path('Cache.canvas')) }
}

describe('what is written', () => {
  test('an unbranched conversation of one turn gets only its note, until it grows', async () => {
    const world = await createWorld({ settings: { formats: ['canvas', 'mindmap', 'outline'] } })
    const log = world.logs.create({ title: 'Short' }).turn('one')
    await world.sync()
    expect(world.paths()).toEqual([expect.stringMatching(/^DSH\/project\/Short \(\w{4}\)\/Short\.md$/)])
    log.turn('two')
    await world.sync()
    expect(world.paths().map(path => path.split('/').at(-1))).toEqual(['Short - Map.md', 'Short - Outline.md', 'Short.canvas', 'Short.md'])
  })

  test('nothing is rewritten when nothing has changed, whatever Grove has lost', async () => {
    const { world } = await planted()
    world.age()
    const times = () => world.paths().map(path => statSync(join(world.vault, path)).mtimeMs)
    const before = times()
    for (const lost of [[], ['cache.db'], ['state.db']] as const) {
      await world.restart(...lost)
      expect([await world.sync(), world.status().state]).toEqual([0, 'current'])
    }
    expect(times()).toEqual(before)
  })

  test('a running turn is not rewritten at each step', async () => {
    const { world, root } = await planted()
    const turn = root.begin('three')
    await world.sync(1000)
    expect(world.read('/Cache.md')).toContain('running')
    turn.step({ text: 'Looking.', tools: [{ name: 'read' }] })
    expect(await world.sync(1000)).toBe(0)
  })

  test('long notes come in parts of 50 turns, and a long canvas folds around what matters', async () => {
    const world = await createWorld()
    const root = world.logs.create({ title: 'Long' })
    for (let turn = 1; turn <= 290; turn++) root.turn(`prompt ${turn}.`)
    root.fork(20).title('Side').turn('aside')
    await world.sync()
    world.editCanvas('Long.canvas', canvas => (cardWith(canvas, 'prompt 7.').color = '1'))
    const before = world.canvas('Long.canvas').nodes
    for (let turn = 291; turn <= 420; turn++) root.turn(`prompt ${turn}.`)
    await world.sync()

    const canvas = world.canvas('Long.canvas')
    expect(canvas.nodes.length).toBeLessThanOrEqual(300)
    expect(['prompt 7.', 'prompt 20.', 'aside', 'prompt 420.', 'Turns 21–50'].filter(text => !cardWith(canvas, text))).toEqual([])
    expect(before.filter(old => canvas.nodes.some(({ id, x, y }) => id === old.id && (x !== old.x || y !== old.y)))).toEqual([])
    expect([overlaps(canvas), world.brokenLinks()]).toEqual([[], []])
    expect(occurrences(world.read('Long - Part 2.md'), '\n## ')).toBe(50)

    const untouched = statSync(join(world.vault, world.path('Long - Part 2.md'))).mtimeMs
    root.turn('one more')
    await world.sync()
    expect(statSync(join(world.vault, world.path('Long - Part 2.md'))).mtimeMs).toBe(untouched)
  })
})

describe('renames', () => {
  test('a moved file is followed, and links to it stay right', async () => {
    const { world, fork } = await planted()
    world.move(world.path('/Redis.md'), 'Ideas/My Redis idea.md')
    await world.sync(1000)
    expect(world.brokenLinks()).toEqual([])
    fork.title('Something else').turn('redis three')
    await world.sync(1000)
    expect(world.read('Ideas/My Redis idea.md')).toMatch(/# Something else[^]*redis three/)
    expect(world.paths().filter(path => path.includes('Something else'))).toEqual([])
  })

  test('new files join a folder that the user has moved', async () => {
    const { world, root, folder } = await planted()
    world.move(folder, 'Projects/Caching')
    root.fork(2).title('Later').turn('later three')
    await world.sync(1000)
    expect([world.path('/Later.md'), world.brokenLinks(), world.problems()]).toEqual(['Projects/Caching/Later.md', [], []])
  })

  test('files follow a new title while nothing points at them', async () => {
    const { world, root, folder } = await planted()
    world.edit('/Cache.md', text => `${text}\nMy thought.\n`)
    root.title('Faster prices')
    await world.sync(1000)
    expect(world.path('Faster prices.canvas')).toMatch(/^DSH\/project\/Faster prices \(/)
    expect(world.read('/Faster prices.md')).toContain('My thought.')
    expect([existsSync(join(world.vault, folder)), world.brokenLinks()]).toEqual([false, []])
  })

  test.each([
    ['a wikilink', 'Diary.md', () => 'See [[Redis#^turn-2|this]].'],
    ['a Markdown link', 'Diary.md', path => `See [this](${encodeURI(path)}).`],
    ['a file card', 'Board.canvas', path => JSON.stringify({ nodes: [{ id: 'a', type: 'file', file: path, x: 0, y: 0, width: 9, height: 9 }] })],
    ['a bookmark', '.obsidian/bookmarks.json', path => JSON.stringify({ items: [{ type: 'file', path }] })],
    ['an obsidian:// address', 'Diary.md', path => `<obsidian://open?vault=v&file=${encodeURIComponent(path)}>`],
  ])('a new title does not move a file from under %s', async (_, name, content) => {
    const { world, root, fork } = await planted()
    const path = world.path('/Redis.md')
    world.save(name, content(path))
    root.title('Other root')
    fork.title('Other fork')
    await world.sync(1000)
    expect(world.files()[path]).toContain('# Other fork')
    expect(world.brokenLinks()).toEqual([])
  })

  test('nor from under a link that the user typed in one of Grove’s notes', async () => {
    const { world, fork } = await planted()
    world.edit('/Cache.md', text => `${text}\nCompare [[Redis]].\n`)
    fork.title('Other fork')
    await world.sync()
    expect(world.read('/Redis.md')).toContain('# Other fork')
  })
})

describe('deletions', () => {
  test('a deleted file stays deleted until it is restored', async () => {
    const { world, root } = await planted()
    const path = world.path('Cache - Map.md')
    world.remove(path)
    root.turn('three')
    await world.sync()
    await world.restart()
    await world.sync()
    expect([world.paths().includes(path), world.brokenLinks()]).toEqual([false, []])
    expect(restoreDeleted(world.shelves, () => true)).toEqual([path])
    await world.sync()
    expect(world.files()[path]).toContain('three')
  })

  test('a file taken back out of the trash is kept current again', async () => {
    const { world, root } = await planted()
    const path = world.path('/Cache.md')
    world.move(path, '.trash/Cache.md')
    root.turn('three')
    await world.sync()
    world.move('.trash/Cache.md', path)
    await world.sync()
    expect(world.files()[path]).toContain('Answer to: three')
  })

  test('when many vanish at once it pauses, and goes on when they are back or the user says so', async () => {
    const { world, root } = await planted()
    world.move('DSH', '.away')
    root.turn('three')
    await world.sync()
    expect([world.status().state, world.problems(), world.paths()]).toEqual(['paused', ['vanished'], []])
    world.move('.away', 'DSH')
    await world.sync(1000)
    expect([world.status().state, world.problems()]).toEqual(['current', []])
    expect(world.read('/Cache.md')).toContain('Answer to: three')

    world.remove('DSH')
    await world.sync()
    acceptDeleted(world.shelves)
    world.logs.create({ title: 'New' }).turn('one')
    await world.sync(1000)
    expect(world.paths()).toEqual([expect.stringContaining('New.md')])
  })

  test('a missing vault is not made anew, and is picked up when it is back', async () => {
    const { world, root } = await planted()
    renameSync(world.vault, `${world.vault}-unplugged`)
    root.turn('three')
    world.logs.create().turn('one')
    await world.sync()
    expect([existsSync(world.vault), world.status().state, world.problems()]).toEqual([false, 'paused', ['vault-missing']])
    renameSync(`${world.vault}-unplugged`, world.vault)
    await world.sync()
    expect([world.read('/Cache.md').includes('Answer to: three'), world.problems()]).toEqual([true, []])
  })
})

describe('files that are not Grove’s to write', () => {
  test.each(['Cache.sync-conflict-20270102-1200-ABC.md', 'Cache (conflicted copy 2027-01-02).md', 'Cache (Conflicted copy Laptop 202701021200).md', 'Cache-冲突副本.md'])(
    '%s is left alone, even when the original is deleted', async name => {
      const { world, root, folder } = await planted()
      const copy = world.read('/Cache.md')
      world.save(`${folder}/${name}`, copy)
      world.remove(`${folder}/Cache.md`)
      root.turn('three')
      await world.sync()
      expect(world.files()[`${folder}/${name}`]).toBe(copy)
    })

  test('a file of the user’s under the wanted name is stepped around', async () => {
    const { world, root, folder } = await planted()
    world.save(`${folder}/later.md`, 'Mine.')
    root.fork(2).title('Later').turn('later three')
    await world.sync()
    expect([world.read('/later.md'), world.read('/Later 2.md').includes('later three')]).toEqual(['Mine.', true])
  })

  test.each([['/Cache.md', 'All my own words.'], ['Cache.canvas', '{"nodes":[],"edges":[]}']])('%s is left once the user has put something else there', async (ending, mine) => {
    const { world, root } = await planted()
    world.edit(ending, () => mine)
    root.turn('three')
    await world.sync(1000)
    expect([world.read(ending), world.problems()]).toEqual([mine, ['foreign']])
  })

  test.each([
    ['Cache.canvas', text => Buffer.from(text.slice(0, -30))],
    ['Cache.canvas', text => Buffer.from(text.replace('"nodes":[', '"nodes":[,'))],
    ['/Cache.md', text => Buffer.from(text.replace('grove_kind: root', 'mine: [unclosed'))],
    ['/Cache.md', text => Buffer.concat([Buffer.from(text), Buffer.from([0xc4, 0xe3, 0xba])])],
  ])('%s is not overwritten while it does not parse, and the others go on', async (ending, damage) => {
    const { world, root } = await planted()
    const [path, good] = [world.path(ending), world.read(ending)]
    world.save(path, damage(good))
    root.turn('three')
    await world.sync()
    expect([readFileSync(join(world.vault, path)).equals(damage(good)), world.problems()]).toEqual([true, ['unreadable']])
    expect(world.read('Outline.md')).toContain('three')
    world.save(path, good)
    await world.sync()
    expect([world.read(ending).includes('three'), world.problems()]).toEqual([true, []])
  })
})

describe('waiting', () => {
  test('a file that was just saved is written once it has gone quiet', async () => {
    const { world, root } = await planted()
    writeFileSync(join(world.vault, world.path('/Cache.md')), `${world.read('/Cache.md')}\nStill typing`)
    root.turn('three')
    await world.sync()
    expect([world.read('/Cache.md').includes('three'), world.read('Outline.md').includes('three'), world.status().state]).toEqual([false, true, 'waiting'])
    await world.sync(10_000)
    expect(world.read('/Cache.md')).toMatch(/Still typing[^]*Answer to: three/)
  })

  test('a file with unsaved edits in Obsidian is held', async () => {
    const { world, root } = await planted()
    holdFiles(world.grove.state.db, 'obsidian', [world.path('Cache.canvas')])
    root.turn('three')
    await world.sync()
    expect(world.read('Cache.canvas')).not.toContain('three')
    holdFiles(world.grove.state.db, 'obsidian', [])
    await world.sync(2000)
    expect(world.read('Cache.canvas')).toContain('three')
  })

  test('a locked file is reported and tried again', async () => {
    const { world, root } = await planted()
    const file = join(world.vault, world.path('/Cache.md'))
    chmodSync(file, 0o444)
    root.turn('three')
    await world.sync()
    expect(world.status()).toMatchObject({ state: 'waiting', problems: [{ code: 'write', message: expect.stringContaining('read-only') }] })
    chmodSync(file, 0o644)
    await world.sync(10_000)
    expect([world.read('/Cache.md').includes('Answer to: three'), world.problems()]).toEqual([true, []])
  })

  test('a full disk tears no file, leaves nothing behind, and is tried again', async () => {
    const { world, root, folder } = await planted()
    const before = world.files()
    root.turn('three')
    const fs = jest.requireActual('node:fs')
    const write = fs.writeFileSync
    const full = jest.spyOn(fs, 'writeFileSync').mockImplementation((path, text) => {
      write(path, String(text).slice(0, 20))
      throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' })
    })
    await world.sync().finally(() => full.mockRestore())
    expect([world.files(), new Set(world.problems())]).toEqual([before, new Set(['write'])])
    expect(readdirSync(join(world.vault, folder)).filter(name => name.startsWith('.'))).toEqual([])
    await world.sync(10_000)
    expect([world.read('/Cache.md').includes('Answer to: three'), world.problems()]).toEqual([true, []])
  })
})

describe('state', () => {
  test('when it is lost, what is on disk is the user’s, moved files are found, and new turns arrive', async () => {
    const { world, root } = await planted()
    world.edit('/Cache.md', text => text.replace('Answer to: one', 'Answer to: ==one==, corrected'))
    world.editCanvas('Cache.canvas', canvas => (cardWith(canvas, '2 · two').x = -900))
    world.move(world.path('/Cache.md'), 'Mine.md')
    world.age()
    await world.restart('state.db', 'cache.db')
    root.turn('three')
    await world.sync()
    expect(world.read('Mine.md')).toMatch(/==one==, corrected[^]*Answer to: three/)
    expect(cardWith(world.canvas('Cache.canvas'), '2 · two').x).toBe(-900)
    expect(['Cache.canvas', 'Map.md', 'Outline.md'].map(ending => occurrences(world.read(ending), ending === 'Outline.md' ? '**3** three' : '3 · three'))).toEqual([1, 1, 1])
    expect([world.paths().filter(path => path.endsWith('/Cache.md')), world.brokenLinks()]).toEqual([[], []])
  })

  test('a damaged one is set aside and the backup takes its place; a damaged cache is rebuilt', async () => {
    const world = await createWorld()
    const root = world.logs.create({ title: 'Cache' }).turn('one')
    world.grove.annotations.change(root.id, () => ({ note: 'Worth keeping' }))
    await world.sync()
    world.close()
    for (const name of ['state.db', 'cache.db']) writeFileSync(join(world.home, 'grove', name), 'damaged '.repeat(1000))
    const again = await createWorld({ home: world.home, vault: world.vault })
    root.turn('two')
    await again.sync()
    expect(again.read('/Cache.md')).toMatch(/Worth keeping[^]*Answer to: two/)
    expect([again.problems(), readFileSync(again.grove.state.setAside!, 'utf8')]).toEqual([['state'], 'damaged '.repeat(1000)])
  })

  test('one from a newer Grove is left alone', async () => {
    const world = await createWorld()
    world.grove.state.db.exec('PRAGMA user_version = 99')
    await expect(world.restart()).rejects.toThrow(/newer Grove/)
  })

  test('two machines share a vault, each with its own files', async () => {
    const { world: first, root } = await planted()
    const home = join(first.home, '..', `${Date.now()}-second`)
    mkdirSync(home)
    const second = await createWorld({ home, vault: first.vault, seed: 2 })
    second.grove.state.remember('machine', 'laptop')
    await second.restart()
    second.logs.create({ title: 'Cache' }).turn('elsewhere').turn('again')
    first.age()
    const before = first.files()
    await second.sync()
    expect(second.files()).toMatchObject(before)
    expect(second.paths()).toEqual(expect.arrayContaining(['DSH/Grove (laptop).md', 'DSH/project/project - Forest (laptop).canvas']))
    root.turn('three')
    await first.sync(1000)
    expect(Object.values(first.files()).join()).not.toContain('no longer in DSH')
    expect([first.problems(), second.problems(), first.brokenLinks()]).toEqual([[], [], []])
  })

  test('only one process of a home writes the vault, and another takes over when it has gone', async () => {
    const { world, root } = await planted()
    const other = await createWorld({ home: world.home, vault: world.vault })
    root.turn('three')
    expect([await other.sync(), other.status().state]).toEqual([0, 'standby'])
    await world.sync()
    world.close()
    root.turn('four')
    await other.sync()
    expect(['three', 'four'].map(word => occurrences(other.read('/Cache.md'), `Answer to: ${word}`))).toEqual([1, 1])
  })
})

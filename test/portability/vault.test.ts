import { basename, join, posix } from 'node:path'
import { holdFiles } from '../../dsh-plugin/store/holds.ts'
import { missingFiles, removeExcluded } from '../../dsh-plugin/vault/mending.ts'
import { select } from '../../dsh-plugin/vault/selection.ts'
import { parseSettings } from '../../shared-format/settings.ts'
import { scratch } from '../harness/paths.ts'
import { createWorld } from '../vault/world.ts'
import { beFat, fs, ignoreCase, refuse } from './disks.ts'

async function planted(prepare: (vault: string) => unknown = () => {}, title = 'Cache') {
  const world = await createWorld()
  prepare(world.vault)
  const log = world.logs.create({ title }).turn('one').turn('two')
  await world.sync()
  return { world, log, recorded: () => world.shelves.records.all().map(({ path }) => path).sort() }
}

describe('a file that another program has open', () => {
  test.each(['EPERM', 'EBUSY', 'EACCES'])('is written once a passing %s is over, with no report', async code => {
    const { world, log } = await planted()
    let refusals = 3
    refuse('renameSync', code, (_, to) => to.endsWith('Cache.md') && refusals-- > 0)
    log.turn('three')
    await world.sync()
    expect([world.read('/Cache.md').includes('Answer to: three'), world.problems()]).toEqual([true, []])
  })

  test('keeps what that program saves meanwhile', async () => {
    const { world, log } = await planted()
    let refusals = 1
    refuse('renameSync', 'EPERM', (_, to) => {
      if (!to.endsWith('Cache.md') || refusals-- <= 0) return false
      world.edit('/Cache.md', text => `${text}\nMine\n`)
      return true
    })
    log.turn('three')
    await world.sync(10_000)
    expect(world.read('/Cache.md')).toMatch(/Mine[^]*Answer to: three/)
  })

  test('is reported if it stays open, and nothing is left beside it', async () => {
    const { world, log } = await planted()
    refuse('renameSync', 'EBUSY', (_, to) => to.endsWith('Cache.md'))
    log.turn('three')
    await world.sync()
    expect([world.problems(), fs.readdirSync(world.vault, { recursive: true }).filter(name => name.includes('.tmp'))]).toEqual([['write'], []])
  })
})

describe('a disk that ignores case', () => {
  test('a folder that exists in another case is recorded as it is spelt', async () => {
    const { world, recorded } = await planted(vault => {
      fs.mkdirSync(join(vault, 'dsh/PROJECT'), { recursive: true })
      ignoreCase(vault)
    })
    expect([world.path('Cache.canvas'), recorded()]).toEqual([expect.stringMatching(/^dsh\/PROJECT\//), world.paths()])
  })

  test('a title that changes only in case renames its files', async () => {
    const { world, log, recorded } = await planted(ignoreCase)
    log.title('CACHE')
    await world.sync()
    expect([basename(world.path('CACHE.canvas')), recorded(), world.problems()]).toEqual(['CACHE.canvas', world.paths(), []])
  })

  test('a rename by the user that changes only case is held at once, and then followed', async () => {
    const { world, log, recorded } = await planted(ignoreCase)
    const renamed = world.path('/Cache.md').replace('Cache.md', 'cache.md')
    world.move(world.path('/Cache.md'), renamed)
    holdFiles(world.grove.state.db, 'obsidian', [renamed])
    log.turn('three')
    await world.sync()
    expect(world.read('/cache.md')).not.toContain('three')
    holdFiles(world.grove.state.db, 'obsidian', [])
    await world.restart()
    await world.sync(10_000)
    expect([recorded(), world.read('/cache.md')]).toEqual([world.paths(), expect.stringContaining('Answer to: three')])
  })

  test('names that it decomposes are still Grove’s own, and follow the title', async () => {
    const { world, log, recorded } = await planted(vault => ignoreCase(vault, { decomposes: true }), 'Café')
    await world.restart()
    log.title('Thé')
    await world.sync()
    expect([recorded(), recorded().filter(path => path.includes('Caf'))]).toEqual([world.paths().map(path => path.normalize()), []])
  })
})

test('on FAT, Grove’s own write does not pass for an edit', async () => {
  const { world, log } = await planted(beFat)
  log.turn('three')
  await world.sync()
  expect([world.read('/Cache.md').includes('three'), world.shelves.records.all().filter(({ edited }) => edited)]).toEqual([true, []])
})

test('a drive that cannot resolve paths is written all the same', async () => {
  const { world, log } = await planted()
  jest.spyOn(fs.realpathSync, 'native').mockImplementation(() => { throw Object.assign(new Error('EISDIR'), { code: 'EISDIR' }) })
  log.turn('three')
  await world.sync()
  expect([world.read('/Cache.md').includes('three'), world.problems()]).toEqual([true, []])
})

test('a file is followed into a OneDrive folder that is listed as a link', async () => {
  const { world, recorded } = await planted()
  world.move(world.path('/Cache.md'), 'Cloud/Cache.md')
  const { readdirSync } = fs
  jest.spyOn(fs, 'readdirSync').mockImplementation((path, options) => readdirSync(path, options).map(entry =>
    (entry.name === 'Cloud' ? Object.assign(entry, { isDirectory: () => false, isSymbolicLink: () => true }) : entry)))
  await world.restart()
  await world.sync()
  expect(recorded()).toContain('Cloud/Cache.md')
})

describe('a file that iCloud has offloaded', () => {
  async function offloaded() {
    const { world, log } = await planted()
    const [path, text] = [world.path('/Cache.md'), world.read('/Cache.md')]
    const placeholder = `${posix.dirname(path)}/.Cache.md.icloud`
    world.remove(path)
    world.save(placeholder, 'bplist00')
    await world.restart()
    await world.sync()
    return { world, log, path, text, placeholder }
  }

  test('is not deleted, keeps its name, and catches up when it is back', async () => {
    const { world, log, path, text, placeholder } = await offloaded()
    expect([world.problems(), missingFiles(world.shelves)]).toEqual([[], []])
    log.turn('three').fork(1).title('Cache').turn('other')
    await world.sync()
    expect(world.status().problems).toMatchObject([{ code: 'write', message: expect.stringContaining('iCloud') }])
    expect([world.paths().includes(path), world.read('Outline.md').includes('three')]).toEqual([false, true])
    world.remove(placeholder)
    world.save(path, text)
    await world.sync(10_000)
    expect([world.files()[path], world.problems()]).toEqual([expect.stringContaining('Answer to: three'), []])
  })

  test('stays on record when it is excluded, since it is still in the vault', async () => {
    const { world, log, path } = await offloaded()
    world.configure({ exclude: { conversations: [log.id] } })
    await world.sync()
    removeExcluded(world.shelves, world.grove)
    expect(world.shelves.records.inGroup(log.id).map(record => record.path)).toEqual([path])
  })
})

describe('an excluded workspace', () => {
  const excludes = (entry: string, folder: string): boolean =>
    select(undefined, parseSettings({ exclude: { workspaces: [entry] } })).excludesWorkspace(folder)

  test.each([
    ['c:/work/secret/', 'C:\\Work\\Secret\\app', true], ['C:\\\\Work\\\\Secret', 'C:\\Work\\Secret', true], ['D:\\', 'd:\\a', true],
    ['C:\\Work', '\\\\?\\C:\\Work', true], ['\\\\nas\\a', '\\\\?\\UNC\\nas\\a\\b', true], ['~old', 'C:\\~old', true], ['Café', '/a/Cafe\u0301', true],
    ['C:\\Work', 'C:\\Workshop', false], ['C:\\Work', 'D:\\Work', false],
  ])('%s covers %s: %s', (entry, folder, verdict) => expect(excludes(entry, folder)).toBe(verdict))

  test('is known through a link, whichever side names the link', () => {
    const [folder, link] = [scratch('secret'), join(scratch('links'), 'link')]
    fs.symlinkSync(folder, link, 'junction')
    expect([excludes(link, folder), excludes(folder, link)]).toEqual([true, true])
  })
})

test.each([['x', 'en'], ['树', 'zh']])('the longest names of %s stay within 160 characters a path and 255 bytes a name', async (letter, language) => {
  const long = letter.repeat(200)
  const world = await createWorld({ settings: { language } })
  for (const parent of ['a', 'b']) {
    const log = world.logs.create({ title: long, cwd: `/${parent}/${long}` })
    for (let n = 0; n < 120; n++) log.turn(`turn ${n}`)
    log.fork(1).title(long).turn('other')
  }
  await world.sync()
  expect([world.problems(), world.paths().length > 12]).toEqual([[], true])
  // Room is left for higher part and copy numbers.
  expect(world.paths().filter(path => path.length > 155 || Buffer.byteLength(basename(path)) > 250)).toEqual([])
})

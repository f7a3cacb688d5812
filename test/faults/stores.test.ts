import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../harness/paths.ts'
import { expectConverged } from './clean-run.ts'
import { createSite, damage, isSound, LONG_TEST_MS, query, RUBBLE, type Site } from './site.ts'

jest.setTimeout(LONG_TEST_MS)

const backupsOf = (site: Site): string[] => readdirSync(site.store('backups')).map(name => site.store(`backups/${name}`))
const annotate = (site: Site, sessionId: string, note: string) =>
  query(site.store('state.db'), `REPLACE INTO annotations (session, json) VALUES ('${sessionId}', '${JSON.stringify({ note })}')`)

/** A synced vault with an edit in it. One note is in the backup, and one is newer. */
async function lived() {
  const site = createSite()
  await site.sync({ fault: 'kill', from: '^mkdir home.*backups' })
  const log = site.logs.create({ title: 'Cache' }).turn('one').turn('two')
  const fork = log.fork(1).turn('aside')
  annotate(site, log.id, 'Backed up')
  await site.sync()
  annotate(site, fork.id, 'Since the backup')
  await site.sync()
  const path = Object.keys(site.files()).find(path => path.endsWith('/Cache.md'))!
  writeFileSync(join(site.vault, path), `${site.files()[path]}\nU1x\n`)
  log.turn('three')
  return { site, log, fork }
}

/** The run that meets the damage also repairs it. */
async function syncPastDamage(site: Site): Promise<string> {
  const { status, output } = await site.sync()
  expect(status).toBe(0)
  return output
}

describe('a damaged cache.db is rebuilt', () => {
  test.each(['turns', 'logs', 'turns_by_key'])('when %s is broken', async table => {
    const { site, log } = await lived()
    damage(site.store('cache.db'), table)
    await syncPastDamage(site)
    expect([site.note(log.id), site.setAside()]).toEqual([expect.stringMatching(/U1x[^]*Answer to: three/), []])
    await expectConverged(site)
  })

  test.each([['turns', 'summary'], ['turns', 'items'], ['logs', 'state']])('when only the text in %s.%s is, which SQLite does not notice', async (table, column) => {
    const { site } = await lived()
    query(site.store('cache.db'), `UPDATE ${table} SET ${column} = 'rubble' || ${column}`)
    await syncPastDamage(site)
    await expectConverged(site)
  })
})

test('a log that 0.1.0 cached, while it was still running beside this version, is read again', async () => {
  const { site, fork } = await lived()
  await site.sync()
  const as010 = "json_set(json_remove(session, '$.version', '$.isRunning', '$.lastEnded'), '$.turns', json('[]'))"
  query(site.store('cache.db'), `UPDATE logs SET session = ${as010}`)
  fork.turn('further')
  await syncPastDamage(site)
  expect(site.note(fork.id)).toMatch(/Answer to: aside[^]*Answer to: further/)
  expect(query(site.store('cache.db'), "SELECT session ->> 'lastEnded' AS turn FROM logs")).toEqual([{ turn: 3 }, { turn: 3 }])
  await expectConverged(site)
})

describe('a damaged state.db is set aside', () => {
  test.each(['bases', 'files', 'lineage', 'facts', 'holds'])('with %s broken, and no note is lost', async table => {
    const { site, log, fork } = await lived()
    damage(site.store('state.db'), table === 'holds' ? 'sqlite_autoindex_holds_1' : table)
    const output = await syncPastDamage(site)
    expect(site.setAside().map(file => [output.includes(file), readFileSync(file).includes(RUBBLE)])).toEqual([[true, true]])
    expect([site.note(log.id), site.note(fork.id)]).toEqual([expect.stringMatching(/Backed up[^]*U1x[^]*to: three/), expect.stringContaining('Since the backup')])
    await expectConverged(site)
  })

  test('with the notes broken, which come from the newest sound backup; a second time overwrites nothing', async () => {
    const { site, log } = await lived()
    writeFileSync(site.store('backups/state-2999-01-01-daily.db'), RUBBLE)
    damage(site.store('state.db'), 'annotations')
    await syncPastDamage(site)
    const [first] = site.setAside()
    const kept = readFileSync(first!)
    damage(site.store('state.db'), 'annotations')
    await syncPastDamage(site)
    expect([site.setAside().length, readFileSync(first!).equals(kept)]).toEqual([2, true])
    expect(site.note(log.id)).toMatch(/Backed up[^]*U1x[^]*to: three/)
    await expectConverged(site)
  })

  test('also if Grove is killed at each stage of the repair', async () => {
    const { site, fork } = await lived()
    damage(site.store('state.db'), 'facts')
    for (const from of ['after copyFile', 'after sql DELETE FROM main.annot', 'after rename home.*state.db$', 'after rename home.*restored']) {
      expect(await site.sync({ fault: 'kill', from })).toMatchObject({ signal: 'SIGKILL' })
    }
    await syncPastDamage(site)
    expect(site.note(fork.id)).toContain('Since the backup')
    await expectConverged(site)
  })
})

describe('migration', () => {
  /** The command line of a later Grove, whose schema has one more step. */
  function laterGrove(site: Site, step: string): string {
    const [entry, script] = [join(site.folder, 'later.js'), join(site.folder, 'cli.mjs')]
    const source = (path: string): string => JSON.stringify(join(root, 'dsh-plugin', path))
    writeFileSync(entry, `import { MIGRATIONS } from ${source('store/schema/index.ts')}
      MIGRATIONS.push(${JSON.stringify(step)})
      await import(${source('doors/cli/main.ts')})`)
    execFileSync(join(root, 'node_modules/.bin/esbuild'), [
      entry, `--outfile=${script}`, '--bundle', '--platform=node', '--format=esm', '--main-fields=module,main', '--loader:.liquid=text', '--log-level=error',
      "--banner:js=const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    ])
    return script
  }

  const versionOf = (file: string): number => Number(query(file, 'PRAGMA user_version')[0]!.user_version)

  test('backs up first, survives a kill, runs once among racing processes, and keeps the older Grove out', async () => {
    const { site, fork } = await lived()
    const state = site.store('state.db')
    const version = versionOf(state)
    const script = laterGrove(site, 'CREATE TABLE later (n); INSERT INTO later VALUES (1);')
    for (const from of ['after sql VACUUM', 'after sql CREATE TABLE later']) {
      site.plan({ fault: 'kill', from })
      expect([(await site.start(['sync'], { script }).ended).signal, versionOf(state)]).toEqual(['SIGKILL', version])
    }

    site.plan()
    const racers = await Promise.all([1, 2, 3].map(() => site.start(['doctor'], { script }).ended))
    expect(racers).toMatchObject(Array(3).fill({ status: 0 }))
    expect([versionOf(state), query(state, 'SELECT * FROM later')]).toEqual([version + 1, [{ n: 1 }]])
    const [before, ...others] = backupsOf(site).filter(file => !file.endsWith('daily.db'))
    expect([others, versionOf(before!), query(before!, 'SELECT 1 FROM annotations').length]).toEqual([[], version, 2])

    expect(await site.sync()).toMatchObject({ status: 1, output: expect.stringContaining('newer Grove') })
    expect([(await site.start(['sync'], { script }).ended).status, site.note(fork.id).includes('Since the backup')]).toEqual([0, true])
  })

  test('that fails leaves the state as it was', async () => {
    const { site } = await lived()
    const script = laterGrove(site, 'DROP TABLE annotations; SELECT * FROM nowhere;')
    expect(await site.start(['sync'], { script }).ended).toMatchObject({ status: 1, output: expect.stringContaining('nowhere') })
    expect([(await site.sync()).status, query(site.store('state.db'), 'SELECT 1 FROM annotations').length]).toEqual([0, 2])
  })

  test('several first starts at once make one state', async () => {
    const site = createSite()
    site.logs.create().turn('one')
    expect(await Promise.all([1, 2, 3, 4].map(() => site.start(['doctor']).ended))).toMatchObject(Array(4).fill({ status: 0 }))
    expect([isSound(site.store('state.db')), existsSync(site.store('backups'))]).toEqual([true, false])
  })
})

import { join } from 'node:path'
import { saveSettings } from '../../dsh-plugin/configuration.ts'
import { publishAddress, runningHosts } from '../../dsh-plugin/doors/host-address.ts'
import { findHome } from '../../dsh-plugin/home.ts'
import { openState } from '../../dsh-plugin/store/state.ts'
import { scratch } from '../harness/paths.ts'
import { fs, refuse } from './disks.ts'

const ADDRESS = { origin: 'http://127.0.0.1:1', token: 'secret' }

test('the settings and the address are saved past a scanner that has them open', () => {
  const home = findHome(scratch('home'))
  let tries = 0
  refuse('renameSync', 'EPERM', () => ++tries % 3 > 0)
  saveSettings(home, { folder: 'AI' })
  publishAddress(home, ADDRESS)
  expect([JSON.parse(fs.readFileSync(home.settings, 'utf8')), runningHosts(home)]).toMatchObject([{ folder: 'AI' }, [ADDRESS]])
})

test('an address that cannot be published leaves no copy of the token', () => {
  const home = findHome(scratch('home'))
  refuse('renameSync', 'EPERM', () => true)
  expect(() => publishAddress(home, ADDRESS)).toThrow('EPERM')
  expect(fs.readdirSync(home.hosts)).toEqual([])
})

test('a damaged state is replaced once another process has seen the mark and closed it', () => {
  const folder = scratch('grove')
  const first = openState(folder)
  first.remember('kept', 'yes')
  first.backUp()
  first.db.close()
  fs.writeFileSync(first.file, 'rubble! '.repeat(512))
  let polls = 10
  refuse('renameSync', 'EBUSY', from => from === first.file && !(fs.existsSync(`${from}.needs-repair`) && polls-- <= 0))
  const second = openState(folder)
  expect([second.recall('kept'), second.setAside]).toEqual(['yes', expect.stringContaining('damaged')])
  second.db.close()
})

describe('the token on Windows', () => {
  const { platform } = process
  afterEach(() => Object.defineProperty(process, 'platform', { value: platform }))

  function onWindows(icacls: () => string = () => '') {
    const profile = scratch('profile')
    Object.defineProperty(process, 'platform', { value: 'win32' })
    jest.spyOn(jest.requireActual('node:os'), 'homedir').mockReturnValue(profile)
    const run = jest.spyOn(jest.requireActual('node:child_process'), 'execFileSync')
      .mockImplementation((program: string) => (program.endsWith('whoami.exe') ? '"pc\\用户","S-1-5-21-1-2-3-1001"\r\n' : icacls()))
    return { profile, run }
  }

  test('is left to the profile’s own access list inside the profile', () => {
    const { profile, run } = onWindows()
    const home = findHome(join(profile, '.dsh'))
    publishAddress(home, ADDRESS)
    expect([run.mock.calls, runningHosts(home)]).toMatchObject([[], [ADDRESS]])
  })

  test('gets a folder for this account alone elsewhere', () => {
    const { run } = onWindows()
    const home = findHome(scratch('home'))
    publishAddress(home, ADDRESS)
    expect(run.mock.lastCall[1]).toEqual([home.hosts, '/inheritance:r', '/grant:r', '*S-1-5-21-1-2-3-1001:(OI)(CI)F'])
  })

  test('is not written if that fails', () => {
    onWindows(() => { throw new Error('Access is denied') })
    const home = findHome(scratch('home'))
    expect(() => publishAddress(home, ADDRESS)).toThrow('Access is denied')
    expect(fs.readdirSync(home.hosts)).toEqual([])
  })
})

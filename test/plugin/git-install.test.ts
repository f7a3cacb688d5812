import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createDsh } from '../harness/dsh.ts'
import { nameVault, notesOf, readVault } from '../harness/grove.ts'
import { packedPlugin } from '../harness/pack.ts'
import { root, scratch } from '../harness/paths.ts'
import { until } from '../harness/until.ts'

// `npm test` checks separately that the committed dist/ is this build.
test('it installs from a git URL into both profiles, with no build step, and does its job', async () => {
  const repository = scratch('repository')
  cpSync(join(packedPlugin().dist, '..'), repository, { recursive: true })
  for (const name of ['package-lock.json', '.npmrc', '.gitignore']) cpSync(join(root, name), join(repository, name))
  const git = (...args: string[]) => execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], { cwd: repository })
  git('init', '--quiet')
  git('add', '.')
  git('commit', '--quiet', '--message', 'Release')

  const dsh = await createDsh()
  try {
    for (const profile of ['web', 'headless'] as const) await dsh.install(`git+${pathToFileURL(repository)}`, profile)
    const vault = nameVault(dsh.home, scratch('vault'))
    dsh.model.on('From the terminal', 'Headless works.')
    await dsh.headless('From the terminal', dsh.workspace('app'))
    expect(JSON.stringify(readVault(vault))).toContain('Headless works.')

    await dsh.start()
    const id = await dsh.session(dsh.workspace('app'))
    await dsh.say(id, 'From the web', 'The web works.')
    await until(() => notesOf(readVault(vault), id)[0]?.includes('The web works.'))
  } finally {
    await dsh.dispose()
  }
})

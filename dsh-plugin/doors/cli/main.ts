import { Command, Option } from 'commander'
import { version } from '../../../package.json'
import { LANGUAGES, LEVELS } from '../../../shared-format/model.ts'
import { EXPORT_FORMATS } from '../../../shared-format/render/export.ts'
import { branchingWords } from '../../../shared-format/words/branching.ts'
import { causeOf, systemLanguage } from '../../problems.ts'
import { complain, words } from './terminal.ts'

// Node warns that its SQLite is experimental, which is nothing that a user can act on.
process.removeAllListeners('warning')
// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') complain(causeOf(error))
  process.exit(error.code === 'EPIPE' ? 0 : 1)
})

const program = new Command('dsh-grove').description(words.about).version(version).showHelpAfterError()

/** A command's code is loaded only when it runs, so that each starts quickly. */
const lazy = <Name extends string>(load: () => Promise<Record<Name, (...args: never[]) => unknown>>, name: Name) =>
  async (...args: unknown[]): Promise<void> => void (await (await load())[name](...(args as never[])))

const inHome = (name: string, description: string): Command =>
  program.command(name).description(description).option('--home <dir>', words.home).option('--vault <dir>', words.vault)

inHome('setup', words.setup).option('--days <days>', words.days)
  .option('--obsidian-plugin', words.withPlugin).option('--no-obsidian-plugin', words.withoutPlugin).action(lazy(() => import('./setup.ts'), 'setup'))
inHome('sync', words.sync).option('--watch', words.watch).action(lazy(() => import('./sync.ts'), 'syncVault'))
program.command('export').description(words.export)
  .argument('<log>', words.exportLog)
  .addOption(new Option('--format <format>', words.format).choices(EXPORT_FORMATS).default('outline'))
  .addOption(new Option('--level <level>', words.level).choices(LEVELS).default('compact'))
  .addOption(new Option('--language <language>', words.language).choices(LANGUAGES).default(systemLanguage()))
  .option('--out <file>', words.out)
  .action(lazy(() => import('./export.ts'), 'exportLog'))
inHome('doctor', words.doctor).action(lazy(() => import('./doctor.ts'), 'doctor'))
inHome('restore', words.restore).argument('[text]', words.restoreFilter).action(lazy(() => import('./sync.ts'), 'restore'))
inHome('resume', words.resume).action(lazy(() => import('./sync.ts'), 'resume'))
inHome('remove-excluded', words.removeExcluded).action(lazy(() => import('./sync.ts'), 'takeOutExcluded'))
const trashWords = branchingWords[systemLanguage()]
inHome('purge', trashWords.purge).action(lazy(() => import('./trash.ts'), 'purge'))
inHome('undelete', trashWords.undelete).argument('[branch]', trashWords.undeleteWhich).action(lazy(() => import('./trash.ts'), 'bringBackDeleted'))

program.parseAsync().catch((error: unknown) => {
  complain(causeOf(error))
  process.exitCode = 1
})

import { Command, Option } from 'commander'
import { version } from '../../../package.json'
import { LANGUAGES, LEVELS } from '../../../shared-format/model.ts'
import { EXPORT_FORMATS } from '../../../shared-format/render/export.ts'
import { causeOf, systemLanguage } from '../../problems.ts'
import { addBranchingCommands } from './branching.ts'
import { doctor } from './doctor.ts'
import { exportLog } from './export.ts'
import { setup } from './setup.ts'
import { restore, resume, syncVault, takeOutExcluded } from './sync.ts'
import { complain, words } from './terminal.ts'

// Node warns that its SQLite is experimental, which is nothing that a user can act on.
process.removeAllListeners('warning')
// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') complain(causeOf(error))
  process.exit(error.code === 'EPIPE' ? 0 : 1)
})

const program = new Command('dsh-grove').description(words.about).version(version).showHelpAfterError()

const inHome = (name: string, description: string): Command =>
  program.command(name).description(description).option('--home <dir>', words.home).option('--vault <dir>', words.vault)

inHome('setup', words.setup).option('--days <days>', words.days)
  .option('--obsidian-plugin', words.withPlugin).option('--no-obsidian-plugin', words.withoutPlugin).action(setup)
inHome('sync', words.sync).option('--watch', words.watch).action(syncVault)
program.command('export').description(words.export)
  .argument('<log>', words.exportLog)
  .addOption(new Option('--format <format>', words.format).choices(EXPORT_FORMATS).default('outline'))
  .addOption(new Option('--level <level>', words.level).choices(LEVELS).default('compact'))
  .addOption(new Option('--language <language>', words.language).choices(LANGUAGES).default(systemLanguage()))
  .option('--out <file>', words.out)
  .action(exportLog)
inHome('doctor', words.doctor).action(doctor)
inHome('restore', words.restore).argument('[text]', words.restoreFilter).action(restore)
inHome('resume', words.resume).action(resume)
inHome('remove-excluded', words.removeExcluded).action(takeOutExcluded)
addBranchingCommands(inHome)

program.parseAsync().catch((error: unknown) => {
  complain(causeOf(error))
  process.exitCode = 1
})

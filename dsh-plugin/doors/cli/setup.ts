import { basename, join } from 'node:path'
import { confirm, isCancel, select, text } from '@clack/prompts'
import { saveSettings } from '../../configuration.ts'
import { statIfThere } from '../../files.ts'
import { absolute } from '../../home.ts'
import { estimateFiles, RECENT_DAYS } from '../../vault/estimate.ts'
import { knownVaults } from '../../vault/known-vaults.ts'
import { installObsidianPlugin } from '../../vault/obsidian-plugin.ts'
import { type HomeOptions, readLogs, withGrove } from './open-home.ts'
import { reporter, say, words } from './terminal.ts'

const whyNotFolder = (path = ''): string | undefined => (path && statIfThere(absolute(path))?.isDirectory() ? undefined : words.notFolder(path))

async function answered<Answer>(question: Promise<Answer | symbol>): Promise<Answer> {
  const answer = await question
  if (isCancel(answer)) throw new Error(words.cancelled)
  return answer as Answer
}

async function askVault(): Promise<string> {
  const known = knownVaults()
  if (!process.stdin.isTTY) throw new Error(words.needsVault(known))
  const options = [...known.map(path => ({ value: path, label: basename(path), hint: path })), { value: '', label: words.otherVault }]
  const chosen = known.length > 0 ? await answered<string>(select({ message: words.chooseVault, options })) : ''
  return chosen || answered<string>(text({ message: words.typeVault, validate: whyNotFolder }))
}

function parseDays(value: string): number | null {
  if (value === 'all') return null
  if (!(Number(value) > 0 && Number.isFinite(Number(value)))) throw new Error(words.badDays(value))
  return Number(value)
}

export function setup(options: HomeOptions & { days?: string; obsidianPlugin?: boolean }): Promise<void> {
  return withGrove({ home: options.home }, async grove => {
    let historyDays = options.days === undefined ? undefined : parseDays(options.days)
    const vault = absolute(options.vault ?? (await askVault()))
    const objection = whyNotFolder(vault)
    if (objection) throw new Error(objection)

    const show = reporter()
    await readLogs(grove, (done, total) => show({ progress: { done, total }, problems: [] }))
    show({ problems: [] })
    const { settings } = grove.configuration()
    const choices = [...new Set([null, RECENT_DAYS, historyDays ?? null])].map(days => {
      const files = estimateFiles(grove.forest, { ...settings, historyDays: days })
      return { value: days, label: days === null ? words.allHistory(files) : words.lastDays(days, files) }
    })
    if (historyDays === undefined && process.stdin.isTTY) historyDays = await answered<number | null>(select({ message: words.chooseHistory, options: choices }))
    else for (const { label } of choices) say(label)

    saveSettings(grove.home, historyDays === undefined ? { vault } : { vault, historyDays })
    say(words.saved(join(vault, settings.folder)))
    if (options.obsidianPlugin ?? (process.stdin.isTTY && (await confirm({ message: words.askPlugin })) === true)) {
      say(words.pluginCopied(installObsidianPlugin(vault)))
    }
  })
}

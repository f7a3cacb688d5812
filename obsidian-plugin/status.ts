import { Modal, setTooltip } from 'obsidian'
import type { ObsidianWords } from '../shared-format/words/obsidian.ts'
import { openDialog, openModal } from './actions/dialog.tsx'
import type { Link } from './connection/find.ts'
import { attempt, type Grove } from './grove.ts'

interface Summary {
  tone: 'off' | 'good' | 'busy' | 'warning'
  short: string
  long: string
}

export function summaryOf(words: ObsidianWords, link: Link | undefined): Summary {
  if (!link) return { tone: 'off', short: words.bar.looking, long: words.bar.looking }
  if (!link.online) return { tone: 'off', short: words.bar.off, long: link.reason }
  const { state, problems, progress, vault = '' } = link.status
  if (link.isOurs === false) return { tone: 'warning', short: words.bar.elsewhere, long: words.elsewhere(vault) }
  const [short, long] = [words.bar.states[state], words.states[state]]
  if (state === 'paused' || state === 'no-vault') return { tone: 'warning', short, long }
  if (problems.length > 0) return { tone: 'warning', short: words.bar.problems(problems.length), long: words.needsAttention }
  if (state === 'syncing' && progress?.total) return { tone: 'busy', short: `${short} ${progress.done}/${progress.total}`, long }
  return { tone: state === 'syncing' || state === 'waiting' ? 'busy' : 'good', short, long }
}

export function showStatus(grove: Grove): void {
  const { words, connection } = grove
  const modal = new Modal(grove.app)
  const { contentEl } = modal
  contentEl.addClass('grove-status-details')

  openModal(grove, modal, connection.watch(link => {
    const { short, long } = summaryOf(words, link)
    modal.setTitle(short)
    contentEl.empty()
    contentEl.createEl('p', { text: long })
    if (!link?.online) return
    const { problems, sessions, state } = link.status
    for (const { message } of problems) contentEl.createEl('p', { cls: 'grove-problem', text: message })
    contentEl.createEl('p', { cls: 'grove-faint', text: words.connected(link.address.origin, sessions) })

    const buttons = contentEl.createDiv('modal-button-container')
    const addButton = (text: string, work: () => unknown): void => buttons.createEl('button', { text }).addEventListener('click', () => attempt(work))
    if (state === 'paused') addButton(words.resume, () => connection.call('vault/resume', {}).then(() => connection.look()))
    addButton(words.regenerate, () => {
      modal.close()
      openDialog(grove, { kind: 'regenerate' })
    })
  }))
}

export function registerStatusBar(grove: Grove): void {
  const item = grove.plugin.addStatusBarItem()
  item.addClass('grove-status', 'mod-clickable')
  item.setAttrs({ role: 'button', tabindex: 0 })
  grove.plugin.registerDomEvent(item, 'click', () => showStatus(grove))
  grove.plugin.registerDomEvent(item, 'keydown', ({ key }) => key === 'Enter' && showStatus(grove))
  grove.connection.watch(link => {
    const { tone, short, long } = summaryOf(grove.words, link)
    item.setText(short)
    item.dataset.tone = tone
    setTooltip(item, long, { placement: 'top' })
  })
}

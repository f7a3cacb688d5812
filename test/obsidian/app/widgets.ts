// The mocks' modals, menus, notices and icons have no screen. These put them on the page, under Obsidian's class names.
import { icons } from 'lucide-react'
import * as mocks from 'obsidian-test-mocks/obsidian'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'

export function setIcon(element, name) {
  const icon = icons[name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase())]
  if (!icon) throw new Error(`Lucide has no icon "${name}"`)
  element.innerHTML = renderToStaticMarkup(createElement(icon, { size: 16, className: 'svg-icon' }))
}

export const setTooltip = (element, text) => element.setAttr('aria-label', text)

export function iconButton(parent, icon, label, onClick) {
  const button = parent.createEl('button', 'clickable-icon')
  setIcon(button, icon)
  setTooltip(button, label)
  button.onclick = onClick
  return button
}

export class Notice extends mocks.Notice {
  constructor(message, duration = 4000) {
    super(message, duration)
    this.containerEl.addClass('notice')
    document.querySelector('.notice-container').append(this.containerEl)
    setTimeout(() => this.containerEl.remove(), duration)
  }
}

const modals = []

export class Modal extends mocks.Modal {
  open() {
    this.containerEl.addClass('modal-container')
    this.modalEl.addClass('modal')
    this.titleEl.addClass('modal-title')
    this.contentEl.addClass('modal-content')
    this.modalEl.prepend(this.titleEl)
    iconButton(this.modalEl, 'x', 'Dismiss', () => this.close()).addClass('modal-close-button')
    document.body.append(this.containerEl)
    modals.push(this)
    this.onOpen()
  }

  close() {
    modals.remove(this)
    this.containerEl.remove()
    super.close()
  }
}

export class FuzzySuggestModal extends Modal {
  input = createEl('input', { type: 'text' })

  setPlaceholder(text) {
    this.input.placeholder = text
  }

  onOpen() {
    this.modalEl.className = 'prompt'
    this.modalEl.replaceChildren(this.input)
    for (const item of this.getItems()) {
      this.modalEl.createDiv({ cls: 'suggestion-item', text: this.getItemText(item) }).onclick = event => {
        this.close()
        this.onChooseItem(item, event)
      }
    }
  }
}

const hideMenu = () => document.querySelector('.menu')?.remove()

export class Menu extends mocks.Menu {
  showAtMouseEvent(event) {
    event.preventDefault()
    hideMenu()
    const menu = document.body.createDiv({ cls: 'menu', attr: { role: 'menu' } })
    for (const item of this.menuItems__) {
      const row = menu.createDiv({ cls: 'menu-item', attr: { role: 'menuitem' } })
      setIcon(row, item.icon__)
      row.append(item.title__)
      row.onclick = click => {
        hideMenu()
        item.onClick__(click)
      }
    }
    menu.style.left = `${Math.min(event.clientX, innerWidth - menu.offsetWidth)}px`
    menu.style.top = `${Math.min(event.clientY, innerHeight - menu.offsetHeight)}px`
  }
}

addEventListener('pointerdown', ({ target }) => target.closest('.menu') || hideMenu(), true)
addEventListener('keydown', ({ key }) => key === 'Escape' && (document.querySelector('.menu') ? hideMenu() : modals.at(-1)?.close()))

export function showSettings(app, tab, declarative) {
  const modal = new Modal(app)
  modal.modalEl.addClass('mod-settings')
  modal.contentEl.append(tab.containerEl)
  modal.onClose = () => tab.hide()
  modal.open()
  if (declarative) tab.update()
  tab.renderTab__()
}

const { constructor__ } = mocks.Setting.prototype
mocks.Setting.prototype.constructor__ = function (container) {
  constructor__.call(this, container)
  this.settingEl.addClass('setting-item')
  this.descEl.addClass('setting-item-description')
  this.settingEl.append(this.controlEl)
}

/** Headings only. */
export function resolveSubpath({ headings = [] }, subpath) {
  const at = headings.findIndex(({ heading }) => `#${heading}` === subpath)
  const next = headings.slice(at + 1).find(({ level }) => level <= headings[at]?.level)
  return at < 0 ? null : { start: headings[at].position.start, end: next?.position.start ?? null }
}

let mermaid
export const loadMermaid = () => mermaid ??= new Promise(resolve => {
  document.head.createEl('script', { attr: { src: '/mermaid.js' } }).onload = () => resolve(window.mermaid)
})

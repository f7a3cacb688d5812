import * as mocks from 'obsidian-test-mocks/obsidian'
import { renderMarkdown } from './text-views.ts'
import { Menu } from './widgets.ts'

const COLORS = { 1: 'red', 2: 'orange', 3: 'yellow', 4: 'green', 5: 'cyan', 6: 'purple' }
const OUTWARD = { top: [0, -1], right: [1, 0], bottom: [0, 1], left: [-1, 0] }
const colorOf = ({ color }) => (COLORS[color] ? `var(--color-${COLORS[color]})` : color ?? 'var(--text-faint)')
const newId = () => crypto.randomUUID().replaceAll('-', '').slice(0, 16)

function endOf({ x, y, width, height }, side) {
  const [dx, dy] = OUTWARD[side]
  const at = [x + (width * (1 + dx)) / 2, y + (height * (1 + dy)) / 2]
  return { at, pull: [at[0] + dx * 60, at[1] + dy * 60] }
}

/**
 * A canvas that always fits its tab, with the members of Obsidian's that other plugins are known to use. Click or Shift-click selects,
 * a drag moves, a double click writes a card, and a drag from the dot on a card's right edge draws an arrow.
 */
export class CanvasView extends mocks.TextFileView {
  json = { nodes: [], edges: [] }
  scale = 1
  world = this.contentEl.createDiv('canvas')
  canvas = {
    view: this,
    data: this.json,
    nodes: new Map(),
    selection: new Set(),
    getData: () => structuredClone(this.json),
    requestSave: () => {
      this.canvas.data = structuredClone(this.json)
      this.requestSave()
    },
  }

  getViewType() {
    return 'canvas'
  }

  getViewData() {
    return JSON.stringify(this.canvas.data, null, '\t')
  }

  setViewData(text) {
    this.data = text
    this.json = JSON.parse(text)
    this.canvas.data = JSON.parse(text)
    this.draw()
  }

  onResize() {
    this.draw()
  }

  onload() {
    this.contentEl.addClass('canvas-wrapper')
    this.contentEl.ondblclick = ({ target, clientX, clientY }) => {
      if (target.closest('.canvas-node')) return
      const { left, top } = this.world.getBoundingClientRect()
      const [x, y] = [clientX - left, clientY - top].map(length => Math.round(length / this.scale))
      const card = { id: newId(), type: 'text', text: '', x, y, width: 340, height: 120 }
      this.json.nodes.push(card)
      this.edited()
      this.edit(this.canvas.nodes.get(card.id))
    }
  }

  edited() {
    this.canvas.requestSave()
    this.draw()
  }

  edit(node) {
    node.isEditing = true
    const area = createEl('textarea')
    node.nodeEl.replaceChildren(area)
    area.focus()
    area.addEventListener('keydown', ({ key }) => key === 'Escape' && area.blur())
    area.onblur = () => {
      node.isEditing = false
      node.card.text = area.value
      queueMicrotask(() => this.edited())
    }
  }

  createNode(id) {
    const { canvas, app: { workspace } } = this
    const node = { id, canvas, isEditing: false, nodeEl: this.world.createDiv({ cls: 'canvas-node', attr: { 'data-id': id } }) }
    node.nodeEl.onpointerdown = down => {
      if (node.isEditing) return
      if (!down.shiftKey && !(down.button === 2 && canvas.selection.has(node))) canvas.selection.clear()
      canvas.selection.add(node)
      for (const other of canvas.nodes.values()) other.nodeEl.toggleClass('is-focused', canvas.selection.has(other))
      if (down.button === 0) addEventListener('pointerup', up => this.release(node, down, up), { once: true })
    }
    node.nodeEl.oncontextmenu = event => {
      const menu = new Menu()
      if (canvas.selection.size > 1) workspace.trigger('canvas:selection-menu', menu, canvas)
      else workspace.trigger('canvas:node-menu', menu, node)
      menu.showAtMouseEvent(event)
    }
    canvas.nodes.set(id, node)
    return node
  }

  release({ card }, down, up) {
    const [dx, dy] = [up.clientX - down.clientX, up.clientY - down.clientY].map(length => Math.round(length / this.scale))
    if (dx === 0 && dy === 0) return
    if (down.target.matches('.canvas-node-connection-point')) {
      this.json.edges.push({ id: newId(), fromNode: card.id, fromSide: 'right', toNode: up.target.closest('.canvas-node').dataset.id, toSide: 'left' })
    } else Object.assign(card, { x: card.x + dx, y: card.y + dy })
    this.edited()
  }

  draw() {
    const { json: { nodes, edges }, canvas, world } = this
    for (const node of canvas.nodes.values()) {
      if (nodes.some(({ id }) => id === node.id)) continue
      node.nodeEl.remove()
      canvas.nodes.delete(node.id)
      canvas.selection.delete(node)
    }
    for (const card of nodes) {
      const node = Object.assign(canvas.nodes.get(card.id) ?? this.createNode(card.id), { card })
      node.nodeEl.style.cssText = `left: ${card.x}px; top: ${card.y}px; width: ${card.width}px; height: ${card.height}px; --tint: ${colorOf(card)}`
      const html = `<div>${renderMarkdown(card.text ?? card.file ?? card.url ?? '')}</div><i class="canvas-node-connection-point"></i>`
      if (!node.isEditing && html !== node.html) node.nodeEl.innerHTML = node.html = html
    }

    world.querySelector('svg')?.remove()
    const svg = world.createSvg('svg')
    for (const edge of edges) {
      const from = endOf(canvas.nodes.get(edge.fromNode).card, edge.fromSide ?? 'right')
      const to = endOf(canvas.nodes.get(edge.toNode).card, edge.toSide ?? 'left')
      const line = svg.createSvg('g', { cls: 'canvas-edge', attr: { color: colorOf(edge) } })
      line.createSvg('path', { attr: { d: `M${from.at}C${from.pull} ${to.pull} ${to.at}` } })
      line.createSvg('circle', { attr: { cx: to.at[0], cy: to.at[1], r: 6 } })
      if (edge.label) line.createSvg('text', { attr: { x: (from.pull[0] + to.pull[0]) / 2, y: (from.pull[1] + to.pull[1]) / 2 } }).append(edge.label)
    }

    const span = (start, size) => [Math.min(...nodes.map(card => card[start])), Math.max(...nodes.map(card => card[start] + card[size]))]
    const [[left, right], [top, bottom]] = [span('x', 'width'), span('y', 'height')]
    this.scale = Math.min(0.8, (this.contentEl.clientWidth - 80) / (right - left), (this.contentEl.clientHeight - 80) / (bottom - top))
    world.style.transform = `translate(40px, 40px) scale(${this.scale}) translate(${-left}px, ${-top}px)`
  }
}

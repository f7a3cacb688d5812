import { loadMermaid } from 'obsidian'
import { createViewport } from '../../shared-view/surface/viewport.ts'
import { messageOf } from '../grove.ts'
import type { Draw } from './map-view.ts'

interface Mermaid {
  render(id: string, source: string): Promise<{ svg: string }>
}

const MINDMAP = /^(`{3,})mermaid[ \t]*\r?\n\s*(mindmap\s[^]*?)^\1[ \t]*\r?$/gm

/** Mermaid loads pictures that a label or a directive names. Grove writes neither, but anyone may have edited the file. */
const inert = (source: string): string => source.replaceAll('<', '＜').replaceAll('![', '！[').replace(/%%\s*\{/g, '%% ｛')

/** Obsidian's Mermaid is shared with every note, so it is never configured here; the style sheet recolours the result. */
async function render(source: string): Promise<SVGSVGElement> {
  const id = `grove-${crypto.randomUUID()}`
  try {
    const { svg } = await (await loadMermaid() as Mermaid).render(id, inert(source))
    const element = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg') as SVGSVGElement
    const { width, height } = element.viewBox.baseVal
    element.setAttribute('width', String(width))
    element.setAttribute('height', String(height))
    return element
  } finally {
    // Mermaid leaves its error picture in the page.
    document.getElementById(`d${id}`)?.remove()
  }
}

export const drawMermaid: Draw = ({ words }, stage) => {
  const world = stage.createDiv('grove-diagrams')
  const viewport = createViewport(stage, world, false, () => undefined)
  const problem = (text: string): HTMLElement => createEl('p', { cls: 'grove-problem', text })
  let drawn = new Map<string, Element>()

  return {
    async update(body) {
      const next = new Map<string, Element>()
      for (const [, , source = ''] of body.matchAll(MINDMAP)) {
        next.set(source, drawn.get(source) ?? await render(source).catch((error: unknown) => problem(words.notDrawn(messageOf(error)))))
      }
      drawn = next
      world.replaceChildren(...(next.size > 0 ? next.values() : [problem(words.noMindmap)]))
    },
    fit(first) {
      const { clientWidth: width, clientHeight: height } = (first && world.firstElementChild) || world
      viewport.fit({ x: (world.clientWidth - width) / 2, y: 0, width, height })
    },
    zoomBy: factor => viewport.zoomBy(factor),
    dispose: () => viewport.dispose(),
  }
}

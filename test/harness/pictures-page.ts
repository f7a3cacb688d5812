// The half of pictures.ts that runs in the browser.
import { JSONCanvasViewer } from 'json-canvas-viewer'
import MarkdownIt from 'markdown-it'
import { Transformer } from 'markmap-lib'
import { deriveOptions, Markmap } from 'markmap-view'
import type { Mermaid } from 'mermaid'

export type Theme = 'light' | 'dark'
export interface OutlineNode { text: string, children: OutlineNode[] }
/** `spare` is the unused height in pixels; below 0 the text is cut off. */
export interface Card { id: string, text: string, spare: number }

const FONT = '16px/1.5 Inter, "Segoe UI", system-ui, "Noto Sans CJK SC", sans-serif'

// The viewer centres and colours text; Obsidian sets a card like a note.
const CARD_STYLE = `
  #stage .JCV-markdown-content { display: block; padding: 0 }
  #stage .JCV-overlay-container { content-visibility: visible }
  #stage .JCV-overlays { will-change: auto }
  #stage .JCV-parsed-content-wrapper {
    font: ${FONT}; max-height: none; padding: 16px 24px; gap: 16px; scrollbar-gutter: auto; overflow-wrap: anywhere }
  #stage .JCV-parsed-content-wrapper * { margin-block: 0; line-height: inherit }
  #stage :is(strong, em) { color: inherit }
  #stage a { font: inherit; color: var(--link); text-decoration: underline }
  #stage :is(ul, ol) { padding-left: 28px }
  #stage :is(th, td) { padding: 4px 8px; border: 1px solid #8884; background: none }
  #stage code { font-size: 14px; padding: 1px 4px; border-radius: 4px; background: #8882 }
  #stage pre { white-space: pre-wrap }
  #stage blockquote { margin-inline: 0; padding-left: 24px; border-left: 2px solid var(--link) }
  #stage hr { width: 100%; border: 0; border-top: 2px solid #8884 }`

const markdown = new MarkdownIt({ html: true, breaks: true })
markdown.inline.ruler.before('link', 'wikilink', (state, silent) => {
  const link = /^\[\[([^\]|\n]+)(?:\|([^\]\n]+))?\]\]/.exec(state.src.slice(state.pos))
  if (!link) return false
  if (!silent) state.push('html_inline', '', 0).content = `<a href="#">${markdown.utils.escapeHtml(link[2] ?? link[1]!)}</a>`
  state.pos += link[0].length
  return true
})

function stage(theme: Theme, html = ''): HTMLElement {
  const colours = theme === 'dark' ? 'background: #1e1e1e; color: #dadada; --link: #a68af9' : 'background: #fff; color: #222; --link: #7852ee'
  document.body.style.cssText = `margin: 0; font: ${FONT}; ${colours}`
  document.body.className = theme === 'dark' ? 'markmap-dark' : ''
  document.body.innerHTML = `<div id="stage" style="width: 100vw; height: 100vh">${html}</div>`
  return document.getElementById('stage')!
}

async function painted(): Promise<void> {
  await document.fonts.ready
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)
}

let viewer: { dispose(): void } | undefined
let markmap: Markmap | undefined
let diagrams = 0

const draw = {
  async canvas(json: string, theme: Theme): Promise<Card[]> {
    viewer?.dispose()
    const parser = (text: string): string => markdown.render(text)
    viewer = new JSONCanvasViewer({ container: stage(theme), canvas: JSON.parse(json), parser, theme, extraCSS: CARD_STYLE })
    await painted()
    return [...document.querySelectorAll<HTMLElement>('.JCV-overlay-container')].map(card => {
      const content = card.querySelector<HTMLElement>('.JCV-parsed-content-wrapper')
      return { id: card.id, text: content?.innerText ?? '', spare: card.offsetHeight - (content?.offsetHeight ?? 0) }
    })
  },

  async mermaid(source: string, theme: Theme): Promise<{ labels: string[], error?: string }> {
    const { mermaid } = window as unknown as { mermaid: Mermaid }
    const box = stage(theme)
    box.style.height = 'auto'
    mermaid.initialize({ startOnLoad: false, theme: theme === 'dark' ? 'dark' : 'default' })
    try {
      box.innerHTML = (await mermaid.render(`diagram-${diagrams++}`, source)).svg
    } catch (error) {
      return { labels: [], error: error instanceof Error ? error.message : JSON.stringify(error) }
    }
    box.style.cssText = 'width: fit-content; padding: 24px'
    const svg = box.querySelector('svg')!
    svg.style.width = svg.style.maxWidth
    await painted()
    const labels = [...box.querySelectorAll('.mindmap-node, .node')].map(node => {
      const lines = node.querySelectorAll('.text-outer-tspan')
      return [...lines.length > 0 ? lines : [node]].map(line => line.textContent).join(' ').trim()
    })
    return { labels }
  },

  async outline(source: string, theme: Theme): Promise<OutlineNode> {
    markmap?.destroy()
    const { root, frontmatter } = new Transformer().transform(source)
    const svg = stage(theme, '<svg style="width: 100%; height: 100%"></svg>').querySelector('svg')!
    markmap = new Markmap(svg, { ...deriveOptions(frontmatter?.markmap), duration: 0 })
    await markmap.setData(root)
    await markmap.fit()
    await painted()
    const plain = ({ content, children }: typeof root): OutlineNode =>
      ({ text: new DOMParser().parseFromString(content, 'text/html').body.textContent.trim(), children: children.map(plain) })
    return plain(root)
  },
}

declare global { var groveDraw: typeof draw }
globalThis.groveDraw = draw

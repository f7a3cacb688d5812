import type { Language } from '../../shared-format/model.ts'
import { titleOf, workspaceName } from '../../shared-format/render/phrases.ts'
import { printable } from '../../shared-format/safe-text/characters.ts'
import { fit } from '../../shared-format/safe-text/width.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { loadForest } from '../data/trees.ts'
import type { ViewHost } from '../host.ts'
import { EDGE_TONES, edgesOf, pathOf } from '../surface/edges.ts'
import { type Placed, tidy, type TidyNode } from '../surface/tidy.ts'
import { faceOf } from './face.ts'
import { forestGraph, type Graph, type Spot, treeGraph, withAncestors } from './spots.ts'

export interface PictureRequest {
  sessionId: string
  /** A workspace is drawn as its forest. */
  scope: 'conversation' | 'tree' | 'workspace'
  format: 'svg' | 'png'
}

const COLOURS = ['canvas', 'card', 'edge', 'text', 'muted', 'accent', 'success'] as const
type Palette = Record<(typeof COLOURS)[number], string>

const MARGIN = 56
// Lines are cut by columns, so the font's widths have to be much the same wherever the picture is opened.
const FONT = 'Helvetica, Arial, PingFang SC, Microsoft YaHei, sans-serif'
// Browsers give an empty picture for a canvas past these.
const MAX_SIDE = 16_000
const MAX_PIXELS = 64_000_000
const LEAST_PNG_SCALE = 0.5

const xml = (text: string): string => printable(text).replace(/[&<>"]/g, character => `&#${character.charCodeAt(0)};`)

function twoLines(text: string, columns: number): [string, string] {
  const first = fit(text, columns, false)
  if (first === text) return [text, '']
  const space = text.lastIndexOf(' ', first.length - 1)
  const end = space > first.length / 2 ? space : first.length - 1
  return [text.slice(0, end), fit(text.slice(end).trim(), columns, false)]
}

function drawSvg(graph: Graph, language: Language, palette: Palette): { svg: string; width: number; height: number } {
  const layout = tidy(graph.roots, graph.options)
  const path = withAncestors(graph, [graph.tip])
  const edges = edgesOf(layout, graph.links, ({ id }) => (path.has(id) ? 'accent' : 'plain'))
  const strokes = { faded: palette.edge, plain: palette.edge, accent: palette.accent, link: palette.success }
  const withTurns = layout.direction === 'down'

  function card({ id, data, x, y, width, height }: Placed<Spot>): string {
    const { title, text, note, meta, badges } = faceOf(data, language, undefined, withTurns)
    const [first, second] = twoLines((note || text).replace(/\s+/g, ' '), 38)
    const line = (top: number, words: string, attributes: string): string => `<text x="12" y="${top}" ${attributes}>${xml(words)}</text>`
    const box = `x="${x}" y="${y}" width="${width}" height="${height}" rx="10"`
    return `<rect ${box} fill="${palette.card}" stroke="${path.has(id) ? palette.accent : palette.edge}"/>`
      + (withTurns && data.kind === 'branch' ? `<rect ${box} fill="${palette.accent}" opacity=".09"/>` : '')
      + `<svg x="${x}" y="${y}" width="${width - 6}" height="${height}" fill="${palette.muted}" font-size="12">`
      + line(23, fit(title, 33, false), `fill="${palette.text}" font-size="13" font-weight="600"`) + line(42, first, '') + line(58, second, '')
      + line(80, fit([meta, ...badges.map(badge => badge.text)].join(' · '), 42, false), 'font-size="11"') + '</svg>'
  }

  const [width, height] = [layout.bounds.width + 2 * MARGIN, layout.bounds.height + 2 * MARGIN]
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}">`,
    `<rect width="100%" height="100%" fill="${palette.canvas}"/><g transform="translate(${MARGIN} ${MARGIN})">`,
    ...EDGE_TONES.map(tone =>
      `<path d="${pathOf(edges, tone)}" fill="none" stroke="${strokes[tone]}" stroke-width="1.5"${tone === 'link' ? ' stroke-dasharray="7 4"' : ''}/>`),
    ...layout.nodes.map(card),
    '</g></svg>\n',
  ].join('\n')
  return { svg, width, height }
}

async function toPng(svg: Blob, width: number, height: number, language: Language): Promise<Blob> {
  const scale = Math.min(2, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)))
  if (scale < LEAST_PNG_SCALE) throw new Error(viewWords[language].tooLargeForPng)
  const image = new Image()
  image.src = URL.createObjectURL(svg)
  await image.decode().finally(() => URL.revokeObjectURL(image.src))
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale))
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.convertToBlob()
}

function onlyPath(graph: Graph): Graph {
  const path = withAncestors(graph, [graph.tip])
  const onPath = (nodes: TidyNode<Spot>[]): TidyNode<Spot>[] => nodes.filter(({ id }) => path.has(id))
  const roots = onPath(graph.roots)
  for (let [node] = roots; node; [node] = node.children) node.children = onPath(node.children)
  return { ...graph, roots }
}

/** The picture that the view shows, with nothing folded, in the colours of `themed`, which is any element inside the view. */
export async function exportPicture(host: ViewHost, { sessionId, scope, format }: PictureRequest, themed: Element): Promise<{ title: string; blob: Blob }> {
  const style = getComputedStyle(themed)
  const palette = Object.fromEntries(COLOURS.map(name => [name, xml(style.getPropertyValue(`--grove-${name}`))])) as Palette
  const words = fileWords[host.language]
  const filter = { current: sessionId, archived: false }
  const [title, graph] = scope === 'workspace'
    ? await loadForest(host.call, { sessionId }).then(({ workspace, trees }) => [workspaceName(words, workspace), forestGraph(trees, filter)] as const)
    : await host.call('tree', { sessionId }).then(({ tree }) => [titleOf(words, tree), treeGraph(tree, filter)] as const)
  const { svg, width, height } = drawSvg(scope === 'conversation' ? onlyPath(graph) : graph, host.language, palette)
  const blob = new Blob([svg], { type: 'image/svg+xml' })
  return { title, blob: format === 'svg' ? blob : await toPng(blob, width, height, host.language) }
}

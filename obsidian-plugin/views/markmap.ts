import { select } from 'd3-selection'
import type { INode } from 'markmap-common'
import { deriveOptions, Markmap } from 'markmap-view'
import { Menu, parseLinktext, parseYaml, type TFile } from 'obsidian'
import { isRecord } from '../../shared-format/merge/json.ts'
import { addNoteActions, kindOf } from '../actions/notes.ts'
import { attempt } from '../grove.ts'
import { showFile } from '../navigation.ts'
import type { Draw } from './map-view.ts'
import { outlineTree, payloadOf } from './outline-tree.ts'

/** Only numbers are taken from the file: Markmap's other options can name scripts and styles to load. */
function optionsOf(properties: string): ReturnType<typeof deriveOptions> {
  let given: unknown
  try {
    given = (parseYaml(properties) as { markmap?: unknown } | null)?.markmap
  } catch {
    // Properties that are being typed are no reason to hide the map.
  }
  const numbers = Object.entries(isRecord(given) ? given : {}).filter(([key, value]) => typeof value === 'number' && key !== 'initialExpandLevel')
  return deriveOptions({ maxWidth: 360, colorFreezeLevel: 3, spacingHorizontal: 44, spacingVertical: 12, ...Object.fromEntries(numbers) })
}

export const drawMarkmap: Draw = (grove, stage, file) => {
  const svg = stage.createSvg('svg')
  const markmap = new Markmap(svg, { duration: 0, maxInitialScale: 1.1, fitRatio: 0.92, scrollForPan: true })

  function hrefAt(event: MouseEvent): string | undefined {
    const element = event.target as Element
    const label = element.closest('.markmap-foreign')
    return element.closest('a')?.getAttribute('href') ?? (label ? payloadOf(select<Element, INode>(label).datum()).href : undefined)
  }

  function resolve(href: string): { note: TFile | null; path: string; subpath: string } {
    const { path, subpath } = parseLinktext(decodeURIComponent(href))
    return { note: grove.app.metadataCache.getFirstLinkpathDest(path, file.path), path, subpath }
  }

  // Whichever button follows a link, the page itself must not.
  svg.addEventListener('auxclick', event => event.preventDefault())
  svg.addEventListener('click', event => {
    event.preventDefault()
    const href = hrefAt(event)
    if (!href) return
    if (/^https?:/i.test(href)) return void window.open(href)
    attempt(() => {
      const { note, path, subpath } = resolve(href)
      if (!note) throw new Error(grove.words.noFile(path))
      return showFile(grove, note, subpath)
    })
  })
  svg.addEventListener('contextmenu', event => attempt(() => {
    const { note, subpath } = resolve(hrefAt(event) ?? '')
    if (!note || kindOf(grove, note) !== 'note') return
    event.preventDefault()
    const menu = new Menu()
    addNoteActions(grove, menu, note, Number(/^#\^turn-(\d+)$/.exec(subpath)?.[1]) || undefined)
    menu.showAtMouseEvent(event)
  }))

  return {
    update: (body, properties) => markmap.setData(outlineTree(body, markmap.state.data), optionsOf(properties)),
    fit: () => void markmap.fit(),
    zoomBy: factor => void markmap.rescale(factor),
    dispose: () => markmap.destroy(),
  }
}

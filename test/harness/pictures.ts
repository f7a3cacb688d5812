import { join } from 'node:path'
import { build } from 'esbuild'
import type { Page } from 'playwright-core'
import { launchChromium } from './browser.ts'
import { root } from './paths.ts'
import type { Card, OutlineNode, Theme } from './pictures-page.ts'

const MERMAID_PACKAGES = { '11.4.1': 'mermaid-11.4', '11.13.0': 'mermaid' }
export type MermaidVersion = keyof typeof MERMAID_PACKAGES
export const MERMAID_VERSIONS = Object.keys(MERMAID_PACKAGES) as MermaidVersion[]

/** The size is the window's, in CSS pixels. A canvas or an outline is zoomed to fit it; a diagram keeps its own size. */
export interface Look { theme?: Theme, width?: number, height?: number }

/** Pages are reused, so a picture lasts until the next one of its kind is drawn. */
export interface Picture {
  page: Page
  /** Every address that the drawing tried to load. None is ever fetched. */
  requests: string[]
  screenshot(path: string): Promise<void>
}

export interface Pictures {
  canvas(json: string, look?: Look): Promise<Picture & { cards: Card[] }>
  /** Mermaid 11.4.1 wraps a mind map's labels itself; their lines come back joined by a space. */
  mermaid(source: string, look?: Look & { version?: MermaidVersion }): Promise<Picture & { labels: string[], error?: string }>
  outline(markdown: string, look?: Look): Promise<Picture & { root: OutlineNode }>
  close(): Promise<void>
}

/** The source of each Mermaid block in a note. */
export const mermaidBlocks = (note: string): string[] => [...note.matchAll(/^(`{3,})mermaid\n([^]*?)\n\1$/gm)].map(match => match[2]!)

/** Draws vault files in Chromium with the real libraries. `scale` is device pixels to a CSS pixel in screenshots. */
export async function openPictures({ scale = 1 } = {}): Promise<Pictures> {
  const bundle = await build({ entryPoints: [join(root, 'test/harness/pictures-page.ts')], bundle: true, write: false, logLevel: 'error' })
  const browser = await launchChromium()
  const pages = new Map<string, Page>()

  async function open(kind: string, { width = 1600, height = 1000 }: Look, library?: string): Promise<Picture> {
    const known = pages.get(kind)
    const page = known ?? await browser.newPage({ deviceScaleFactor: scale })
    const requests: string[] = []
    await page.unrouteAll()
    await page.route('**/*', route => {
      requests.push(route.request().url())
      return route.abort()
    })
    if (!known) {
      pages.set(kind, page)
      await page.setContent('<!doctype html><meta charset="utf-8">')
      await page.addScriptTag({ content: bundle.outputFiles[0]!.text })
      if (library) await page.addScriptTag({ path: library })
    }
    await page.setViewportSize({ width, height })
    return { page, requests, screenshot: async path => void await page.locator('#stage').screenshot({ path }) }
  }

  const input = (source: string, { theme = 'light' }: Look): [string, Theme] => [source, theme]

  return {
    async canvas(json, look = {}) {
      const picture = await open('canvas', look)
      return { ...picture, cards: await picture.page.evaluate(args => groveDraw.canvas(...args), input(json, look)) }
    },
    async mermaid(source, { version = '11.13.0', ...look } = {}) {
      const picture = await open(version, look, join(root, 'node_modules', MERMAID_PACKAGES[version], 'dist/mermaid.min.js'))
      return { ...picture, ...await picture.page.evaluate(args => groveDraw.mermaid(...args), input(source, look)) }
    },
    async outline(markdown, look = {}) {
      const picture = await open('outline', look)
      return { ...picture, root: await picture.page.evaluate(args => groveDraw.outline(...args), input(markdown, look)) }
    },
    close: () => browser.close(),
  }
}

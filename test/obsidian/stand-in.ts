import { once } from 'node:events'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { readdir, readFile, realpath } from 'node:fs/promises'
import { type ClientRequest, createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, extname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { build } from 'esbuild'
import type { Browser, Locator, Page } from 'playwright-core'
import { readVault } from '../harness/grove.ts'
import { packedPlugin } from '../harness/pack.ts'
import { root } from '../harness/paths.ts'
import { until } from '../harness/until.ts'

const TYPES: Record<string, string> = { '/': 'text/html', '.css': 'text/css', '.js': 'text/javascript' }

export interface Options {
  vault: string
  /** What the plugin sees as `$DSH_HOME`. */
  home: string
  language?: string
  theme?: 'light' | 'dark'
  mermaid?: 'mermaid' | 'mermaid-11.4'
  /** The folder of the built plugin, if it is not the one that the tests packed. */
  plugin?: string
}

export interface StandIn {
  page: Page
  /** What the plugin has sent with Node's `http`. */
  sent: { url: string, route: string, headers: Record<string, string>, input: Record<string, unknown>, answered: boolean }[]
  /** What the page tried to load. None is fetched. */
  requests: string[]
  errors: string[]
  /** Opens the file whose path ends so, in a tab of its own, once it is in the vault. */
  open(ending: string): Promise<string>
  /** Through the command palette. */
  command(name: string): Promise<void>
  /** Right-clicks, and chooses `item` if one is given. Returns what the menu offered. */
  menu(target: Locator, item?: string): Promise<string[]>
  /** Cards on the canvas in front. */
  card(text: string | RegExp): Locator
  modal: Locator
  notice(text: string | RegExp): Promise<void>
  status(text: string | RegExp): Promise<void>
  /** Saves a screenshot if `GROVE_PICTURES` names a folder. */
  picture(name: string): Promise<void>
  close(): Promise<void>
}

let bundle: Promise<string> | undefined
const appScript = (): Promise<string> => bundle ??= build({
  entryPoints: [join(root, 'test/obsidian/app/main.ts')], bundle: true, write: false, logLevel: 'error', define: { 'process.env.NODE_ENV': '"production"' },
}).then(({ outputFiles }) => outputFiles[0]!.text)

function signalError(pid: number): string {
  try {
    process.kill(pid, 0)
    return ''
  } catch (error) {
    return (error as { code: string }).code
  }
}

/**
 * Runs the built plugin in Chromium, in a stand-in for the Obsidian app: obsidian-test-mocks, with the screen that they lack.
 * The vault is a real folder, and the plugin's Node modules are this process's.
 */
export async function openStandIn(browser: Browser, options: Options): Promise<StandIn> {
  const { vault, home, language = 'en', theme = 'light', mermaid = 'mermaid', plugin = join(packedPlugin().dist, 'obsidian') } = options
  const page = await browser.newPage({ viewport: { width: 1280, height: 820 } })
  page.setDefaultTimeout(20_000)
  const [sent, requests, errors]: [StandIn['sent'], string[], string[]] = [[], [], []]
  const running = new Map<number, ClientRequest>()
  let known = readVault(vault)
  page.on('pageerror', error => errors.push(error.stack ?? error.message))
  page.on('console', message => message.type() === 'error' && errors.push(message.text()))

  const files: Record<string, string> = {
    '/app.css': join(root, 'test/obsidian/app/app.css'),
    '/mermaid.js': join(root, 'node_modules', mermaid, 'dist/mermaid.min.js'),
    ...Object.fromEntries(['main.js', 'manifest.json', 'styles.css'].map(name => [`/${name}`, join(plugin, name)])),
  }
  /** By request. The page fetches them, since megabytes crawl through the browser's debugging connection. */
  const answers = new Map<number, Buffer>()
  const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><link rel="stylesheet" href="/app.css"><link rel="stylesheet" href="/styles.css">'
  const served: Record<string, (number: number) => string | Buffer | undefined> = {
    '/': () => `${head}<body class="theme-${theme}">`,
    '/kill': signalError,
    '/answer': id => answers.get(id),
    ...Object.fromEntries(Object.entries(files).map(([path, file]) => [path, () => readFileSync(file)])),
  }
  const server = createServer(({ url = '' }, response) => {
    const [path = '', query] = url.split('?')
    response.writeHead(200, { 'content-type': TYPES[extname(path) || path] ?? 'text/plain' }).end(served[path]?.(Number(query)))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  await page.route(url => url.origin !== origin || !served[url.pathname], route => {
    requests.push(route.request().url())
    return route.abort()
  })

  const bridge = {
    readdir,
    readFile,
    realpath,
    write(path: string, content: string) {
      mkdirSync(dirname(join(vault, path)), { recursive: true })
      writeFileSync(join(vault, path), content)
      known[path] = content
    },
    rename(from: string, to: string) {
      renameSync(join(vault, from), join(vault, to))
      known[to] = readFileSync(join(vault, to), 'utf8')
      delete known[from]
    },
    /** What other programs have written or deleted since the last call. */
    changes() {
      const [before, now] = [known, known = readVault(vault)]
      return Object.keys({ ...before, ...now }).filter(path => before[path] !== now[path]).map(path => [path, now[path] ?? null])
    },
    request: (id: number, url: string, init: { headers: Record<string, string> }, body: string) => new Promise((resolve, reject) => {
      const record = { url, route: url.replace(/.*\/grove\/v1\//, ''), headers: init.headers, input: JSON.parse(body), answered: false }
      sent.push(record)
      if (new URL(url).hostname !== '127.0.0.1') throw new Error(`The stand-in reaches only 127.0.0.1, not ${url}`)
      const outgoing = request(url, init, response => void buffer(response).then(answer => {
        answers.set(id, answer)
        resolve(response.statusCode)
      }, reject))
      running.set(id, outgoing.on('response', () => (record.answered = true)).on('error', reject).on('close', () => running.delete(id)).end(body))
    }),
    destroy: (id: number) => void running.get(id)?.destroy(),
  }
  await page.exposeFunction('bridge', async (name: keyof typeof bridge, ...args: unknown[]) => {
    try {
      return { value: await Reflect.apply(bridge[name], undefined, args) }
    } catch (error) {
      return { error: { message: String(error), code: (error as { code?: string }).code } }
    }
  })

  await page.goto(origin)
  await page.addScriptTag({ content: await appScript() })
  await page.evaluate(start => standIn.start(start), { vault, home, language, files: known })

  return {
    page,
    sent,
    requests,
    errors,
    modal: page.locator('.modal'),
    open: ending => until(() => page.evaluate(end => standIn.open(end), ending), { what: `a file that ends in ${ending}` }),
    async command(name) {
      await page.keyboard.press('Control+p')
      await page.locator('.prompt').getByText(`DSH Grove: ${name}`, { exact: true }).click()
    },
    async menu(target, item) {
      await target.click({ button: 'right' })
      const offered = await page.locator('.menu-item').allInnerTexts()
      if (item) await page.getByRole('menuitem', { name: item, exact: true }).click()
      return offered
    },
    card: content => page.locator('.mod-active .canvas-node', { hasText: content }),
    notice: content => page.locator('.notice', { hasText: content }).last().waitFor(),
    status: content => page.locator('.grove-status', { hasText: content }).waitFor(),
    async picture(name) {
      const folder = process.env.GROVE_PICTURES
      if (!folder) return
      await page.waitForTimeout(500)
      await page.screenshot({ path: join(folder, `obsidian-${name}.png`), style: '.notice { display: none }' })
    },
    async close() {
      await page.close()
      server.close().closeAllConnections()
      for (const outgoing of running.values()) outgoing.destroy()
    },
  }
}

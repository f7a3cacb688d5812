import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chrome.exe']
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge']
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe']

/** @returns {string | undefined} The path of a Chromium-based browser on this machine. */
export function findChromium() {
  const { CHROME_PATH, PATH = '', LOCALAPPDATA, PROGRAMFILES, 'PROGRAMFILES(X86)': PROGRAMFILES_X86 } = process.env
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, which does not exist.`)
  const installed = CHROME_PATH || [
    ...NAMES.flatMap(name => PATH.split(delimiter).filter(Boolean).map(folder => join(folder, name))),
    ...MAC_APPS.map(app => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_APPS.flatMap(app => [LOCALAPPDATA, PROGRAMFILES, PROGRAMFILES_X86].filter(Boolean).map(folder => join(folder, app))),
  ].find(existsSync)
  return installed ?? [createRequire(import.meta.url)('playwright-core').chromium.executablePath()].find(existsSync)
}

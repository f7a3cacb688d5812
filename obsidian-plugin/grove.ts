import { type App, Notice, type Plugin } from 'obsidian'
import type { ObsidianWords } from '../shared-format/words/obsidian.ts'
import type { ViewHost } from '../shared-view/index.ts'
import type { Connection } from './connection/connection.ts'

/** What every part of the plugin is given. */
export interface Grove {
  app: App
  plugin: Plugin
  words: ObsidianWords
  connection: Connection
  host: ViewHost
}

export const ICON = 'trees'

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** Runs what a click started, and tells the user if it fails. */
export function attempt(work: () => unknown): void {
  new Promise(resolve => resolve(work())).catch((error: unknown) => new Notice(messageOf(error), 8000))
}
